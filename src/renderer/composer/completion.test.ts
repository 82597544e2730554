import { expect, test } from 'vitest'
import { invocation, matchingCommands, retyped, splitLines, tokenAt } from './completion'
import { matchingSessions } from './session-matches'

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

test.for([
  ['cart.js:4', 'cart.js', ':4'],
  ['cart.js:4-19', 'cart.js', ':4-19'],
  ['cart.js#L4-L19', 'cart.js', ':4-19'],
  ['cart.js:4-', 'cart.js', ':4'],
  ['cart.js:', 'cart.js', ''],
  ['v2-4', 'v2-4', ''],
])('@%s looks for the file, and keeps its lines', ([query, name, lines]) => {
  expect(splitLines(query)).toEqual({ name, lines })
})

test('@ finds sessions by the words of their title, those of the folder first', () => {
  const sessions = [
    { title: 'Postgres deadlock', cwd: '/other', updatedAt: 3 },
    { title: 'A deadlock in postgres', cwd: '/here', updatedAt: 1 },
    { title: 'Postgres upgrade', cwd: '/here', updatedAt: 2 },
    { cwd: '/here', updatedAt: 4 },
  ]
  const found = (query) => matchingSessions(sessions, query, '/here').map(({ updatedAt }) => updatedAt)
  expect([found('postgres'), found('postgres-DEAD'), found('')]).toEqual([[2, 1, 3], [1, 3], []])
})
