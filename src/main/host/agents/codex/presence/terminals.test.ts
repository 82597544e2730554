import { expect, test } from 'vitest'
import { pairUp } from './terminals'

const terminal = (startedAt, args = [], cwd = '/a') => ({ pid: startedAt, startedAt, args, cwd })
/** One that is given in a list has had no prompt. */
const session = (time) => ({
  sessionId: `s${time}`,
  cwd: Array.isArray(time) ? undefined : '/a',
  lockedAt: Number(time),
})

test.each([
  ['each terminal has the session that it began', [11, 21], [terminal(20), terminal(10)], ['10', '20']],
  ['a later terminal has no earlier session', [11], [terminal(20)], [undefined]],
  ['nor has one in another folder', [11], [terminal(10, [], '/b')], [undefined]],
  ['a session whose terminal has gone could be an older one’s', [11, 21], [terminal(10)], ['10?', '10?']],
  ['a session that was begun with /new could be either’s', [31], [terminal(20), terminal(10)], ['20?']],
  ['a terminal with no prompt yet is not free for a session that was left', [[11], 21], [terminal(10)], ['10?', '10?']],
  [
    'after /new, the older terminal may have gone on to another',
    [11, [21], 31],
    [terminal(20), terminal(10)],
    ['10?', '20?', '20?'],
  ],
  ['a terminal that names its session has it', [11], [terminal(20, ['resume', 's11'], '/b')], ['20']],
  ['one that resumes from a list may have any', [11], [terminal(20, ['resume'], '/b')], ['20?']],
])('%s', (_, lockTimes, terminals, expected) => {
  const sessions = lockTimes.map(session)
  const pairs = pairUp(sessions, terminals)
  const found = sessions.map(({ sessionId }) => pairs.get(sessionId))
  expect(found.map((pair) => pair && `${pair.pid}${pair.isGuess ? '?' : ''}`)).toEqual(expected)
})
