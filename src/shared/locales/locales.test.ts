import { expect, test } from 'vitest'
import * as en from './en'
import { translator } from './index'
import * as zh from './zh'

const leaves = (tree, prefix = '') =>
  Object.entries(tree).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : leaves(value, `${prefix}${key}.`),
  )
const values = (text) => [...new Set(text.match(/\{\{\w+\}\}/g))].sort((a, b) => a.localeCompare(b))

test('every Chinese sentence takes the values that the English one does', () => {
  const chinese = new Map(leaves(zh))
  for (const [key, text] of leaves(en))
    if (!key.endsWith('_one')) expect([key, values(chinese.get(key))]).toEqual([key, values(text)])
})

test('chooses the plural, groups numbers, and leaves values as they are', () => {
  const t = translator('en')
  expect(t('search.found', { count: 1 })).toBe('1 session')
  expect(t('search.found', { count: 1500 })).toBe('1,500 sessions')
  expect(t('common.unexpected', { cause: '$& {{cause}}' })).toBe('Something went wrong: $& {{cause}}')
})
