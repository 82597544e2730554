import { expect, test } from 'vitest'
import { endedAtLimit } from './limit'

const failed = (problem?) => ({ type: 'turn_result', stopReason: 'failed', problem })
const said = (text) => ({ type: 'message', text })

test.for([
  'API Error: 429 Slow down',
  "You've hit your limit · resets 3pm",
  'You’ve hit your usage limit. Try again later.',
  'rate_limit_error',
  'You exceeded your current quota',
  'Insufficient Balance',
  'Credit balance is too low',
])('“%s” is a limit, in the error or as the last message', (text) => {
  const turns = [[failed({ detail: text })], [failed({ values: { cause: text } })], [said(text), failed()]]
  expect(turns.map(endedAtLimit)).toEqual([true, true, true])
})

test('talk of limits is none, and nor is another failure', () => {
  const talk = said('I added a rate limit.')
  const turns = [
    [talk, { type: 'turn_result', stopReason: 'completed' }],
    [talk, failed({ detail: 'Bad gateway' })],
    [failed()],
    [],
  ]
  expect(turns.map(endedAtLimit)).toEqual([false, false, false, false])
})
