import { expect, test } from 'vitest'
import { relocate } from './moved-folders'

const only =
  (...folders) =>
  (path) =>
    folders.includes(path)

test('a subfolder goes with its parent, and a namesake does not', () => {
  expect(relocate('/old/web', { '/old': '/new' }, only('/new/web'))).toBe('/new/web')
  expect(relocate('/older', { '/old': '/new' }, () => true)).toBeUndefined()
})

test('follows one move after another, the most specific first', () => {
  expect(relocate('/a', { '/b': '/c', '/a': '/b' }, only('/c'))).toBe('/c')
  expect(relocate('/a/web', { '/a': '/b', '/a/web': '/site' }, () => true)).toBe('/site')
})

test('gives nothing when the new place is gone too, even if the moves form a circle', () => {
  expect(relocate('/a', { '/a': '/b', '/b': '/a' }, only())).toBeUndefined()
})
