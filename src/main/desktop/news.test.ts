import { beforeEach, expect, test, vi } from 'vitest'
import { graceMs, News } from './news'

beforeEach(() => {
  vi.useFakeTimers({ now: 1000 })
  return () => vi.useRealTimers()
})

const waits = (since = 2000) => ({ status: 'waiting', since })
const works = { status: 'working', since: 2000 }
const rests = (outcome = 'completed', since = 3000) => ({
  status: outcome === 'failed' ? 'failed' : 'idle',
  since,
  outcome,
})
const later = 'later'

test.each([
  ['a wait, once', [waits(), { ...waits(), words: 'more' }, later, waits(), later], ['waiting']],
  ['each of two waits', [waits(), later, works, waits(2500), later], ['waiting', 'waiting']],
  ['no wait that is answered in time', [waits(), works, later], []],
  ['no wait in a terminal that is killed', [waits(), undefined, later], []],
  ['a wait whose link dropped for a moment', [waits(), undefined, waits(), later], ['waiting']],
  ['an end, and not again after a command that is no turn', [rests(), later, works, rests(), later], ['finished']],
  ['a failure that is logged after the turn is over', [rests(), rests('failed'), later], ['failed']],
  ['no turn that the user stopped', [works, rests('cancelled'), later], []],
  ['nothing from before Rejoin started', [waits(500), later], []],
  ['nothing of a script', [{ ...rests(), program: { kind: 'script' } }, later], []],
  ['a wait in Rejoin at once', [{ ...waits(), program: undefined }], ['waiting']],
])('tells of %s', (_, steps, expected) => {
  const told = []
  const news = new News({ isInView: () => false, tell: (_presence, kind) => told.push(kind), withdraw() {} })
  for (const step of steps) {
    if (step !== later) news.take({ key: 'a:1', presence: step && { program: { kind: 'terminal' }, ...step } })
    vi.advanceTimersByTime(step === later ? graceMs : 100)
  }
  expect(told).toEqual(expected)
})
