import { expect, test } from 'vitest'
import { invocation, matchingCommands, retyped, tokenAt } from './completion'

test.for([
  ['/rev', 'command', 'rev'],
  ['$skill', 'command', 'skill'],
  ['see @src/a', 'file', 'src/a'],
  ['(@a', 'file', 'a'],
  ['请看@说明', 'file', '说明'],
  ['@node_modules/@scope/a', 'file', 'node_modules/@scope/a'],
  ['me@example.com', undefined, undefined],
  ['look at /etc', undefined, undefined],
  ['/review this', undefined, undefined],
  ['@done ', undefined, undefined],
])('the word at the end of %s', ([text = '', kind, query]) => {
  const token = tokenAt(text, text.length)
  expect([token?.kind, token?.query]).toEqual([kind, query])
})

test('the exact command comes first, and a skill keeps its own sign', () => {
  const commands = ['code-review', 'review-branch', 'review', '$reviewer', 'init'].map((name) => ({
    name,
    description: '',
  }))
  const found = (typed: string) => matchingCommands(commands, typed).map(invocation)
  expect(found('/Review')).toEqual(['/review', '/review-branch', '$reviewer', '/code-review'])
  expect(found('$')).toEqual(['$reviewer'])
})

test('deleting a mention detaches its file, and no other', () => {
  const attachments = ['a b.ts', 'dropped.ts'].map((name) => ({ type: 'file' as const, name }))
  expect(retyped({ text: 'see @"a b.ts"', attachments }, 'see').attachments).toEqual([attachments[1]])
})
