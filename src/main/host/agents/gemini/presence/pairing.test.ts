import { expect, test } from 'vitest'
import { pairUp } from './pairing'

const minute = 60_000
const run = (pid, startedAt, ...args) => ({ pid, startedAt, args, isScript: false })
const session = (sessionId, startedAt, modifiedAt = startedAt) => ({ sessionId, startedAt, modifiedAt })
const typed = (sessionId, at, command?) => ({ sessionId, at, command })
const pairs = (...args: Parameters<typeof pairUp>) =>
  pairUp(...args).map(({ pid, sessionId, isGuess }) => `${pid} ${sessionId}${isGuess ? '?' : ''}`)

test('gives each terminal the session that began with it', () => {
  const sessions = [session('a', 2000), session('b', 5 * minute + 2000), session('rejoin', 6 * minute)]
  const prompts = [typed('b', 7 * minute), typed('a', 8 * minute)]
  expect(pairs([run(1, 0), run(2, 5 * minute)], sessions, prompts)).toEqual(['2 b', '1 a'])
})

test('gives a terminal no session that nothing was typed in', () => {
  expect(pairs([run(1, 0)], [session('rejoin', 20_000)], [])).toEqual([])
})

test('follows /clear, and is unsure after /resume', () => {
  const sessions = [session('old', -minute, 4 * minute), session('a', 2000), session('next', minute + 100)]
  expect(pairs([run(1, 0)], sessions, [typed('a', minute, '/clear')])).toEqual(['1 next'])
  expect(pairs([run(1, 0)], sessions, [typed('a', 3 * minute, '/resume')])).toEqual(['1 old?'])
})

test('takes a resumed session from the command line, or else from what was written', () => {
  const sessions = [session('a', 0), session('b', minute, 9 * minute)]
  expect(pairs([run(1, 8 * minute, '--resume', 'a')], sessions, [])).toEqual(['1 a'])
  expect(pairs([run(1, 8 * minute, '-r')], sessions, [])).toEqual(['1 b'])
})
