import { expect, test } from 'vitest'
import { UsageReader } from './reader'
import { chartOf, entriesOf } from './report'
import { createService } from './service'

const directory = { place: (session) => session, find: async () => undefined }
const call = (at: string, rest = {}) => ({ at: Date.parse(at), input: 1, output: 0, ...rest })

/** An agent whose sessions are in memory. One that is an error cannot be read. */
function setUp(sessions, onRead = (_id: string) => {}) {
  const reads: string[] = []
  const source = {
    list: async () => ({
      problems: [],
      sessions: Object.keys(sessions).map((sessionId) => {
        const { calls = [] } = sessions[sessionId]
        return { sessionId, revision: String(calls.length), modifiedAt: Math.max(0, ...calls.map(({ at }) => at)) }
      }),
    }),
    async read({ sessionId }) {
      reads.push(sessionId)
      onRead(sessionId)
      if (sessions[sessionId] instanceof Error) throw sessions[sessionId]
      return sessions[sessionId]
    },
  }
  const broken = { id: 'broken', usage: () => Promise.reject(new Error('No database')) }
  const reader = new UsageReader([broken, { id: 'a', usage: async () => source }])
  const request = { environments: { a: {} }, timeZone: 'UTC' }
  return { reader, reads, request, read: (more = {}) => reader.read({ ...request, ...more }, () => {}) }
}

const cellsOf = ({ spending }) => spending.flatMap(({ cells }) => cells.map(({ day, calls }) => `${day} ${calls}`))

test('a call falls on the day that it was where the user is', async () => {
  const times = ['2026-03-08T07:59Z', '2026-03-08T18:14Z', '2026-03-08T18:15Z', '2026-03-09T07:00Z']
  const { read } = setUp({ s: { calls: times.map((at) => call(at)) } })
  expect(cellsOf(await read({ timeZone: 'Asia/Kathmandu' }))).toEqual(['2026-03-08 2', '2026-03-09 2'])
  // The clocks go forward there on the 8th, which makes that day 23 hours long.
  expect(cellsOf(await read({ timeZone: 'America/Los_Angeles' }))).toEqual([
    '2026-03-07 1',
    '2026-03-08 2',
    '2026-03-09 1',
  ])
  expect(cellsOf(await read({ timeZone: 'Pacific/Kiritimati', since: '2026-03-09' }))).toContain('2026-03-09 3')
})

test('reads only the sessions that can count, and each only until it changes', async () => {
  const sessions = { old: { calls: [call('2026-01-01')] }, recent: { calls: [call('2026-03-02')] } }
  const { read, reads } = setUp(sessions)
  await read({ since: '2026-03-01' })
  expect(reads).toEqual(['recent'])
  await read()
  sessions.recent = { calls: [call('2026-03-02'), call('2026-03-02')] }
  expect(cellsOf(await read())).toEqual(['2026-01-01 1', '2026-03-02 2'])
  expect(reads).toEqual(['recent', 'old', 'recent'])
  delete sessions.old
  expect(cellsOf(await read())).toEqual(['2026-03-02 2'])
})

test('a cancelled pass gives nothing, and the next carries on from where it stopped', async () => {
  const session = { calls: [call('2026-03-01')] }
  const { reader, reads, request } = setUp(
    { a: session, b: session, c: session },
    (id) => id === 'b' && service.cancel(),
  )
  const service = createService(reader)
  expect(await service.read(1, request)).toBeUndefined()
  expect(reads).toEqual(['a', 'b'])
  const [replaced, latest] = await Promise.all([service.read(2, request), service.read(3, request)])
  expect([replaced, latest.spending.length, reads]).toEqual([undefined, 3, ['a', 'b', 'c']])
})

test('a session or a store that cannot be read is reported, and hides no other', async () => {
  const { read } = setUp({ bad: new Error('Locked'), good: { calls: [call('2026-03-01')] } })
  const reading = await read({ environments: { a: {}, broken: {} } })
  expect(cellsOf(reading)).toEqual(['2026-03-01 1'])
  expect(JSON.stringify(reading.problems)).toMatch(/No database.*usage\.unread.*Locked/)
})

test('subagents count for the top session, and a loop of parents ends', async () => {
  const under = (parentId) => ({ parentId, cwd: '/elsewhere', calls: [call('2026-03-01')] })
  const { read } = setUp({
    top: { cwd: '/app', calls: [] },
    child: under('top'),
    deep: under('child'),
    loop: under('loop'),
  })
  expect((await read()).spending).toMatchObject([
    { sessionId: 'top', cwd: '/app', cells: [{ calls: 2 }] },
    { sessionId: 'loop', cells: [{ calls: 1 }] },
  ])
})

test('the chart keeps the largest series, and the rest as one, so that it still adds up', async () => {
  const calls = [1, 2, 3, 4, 5, 6, 7].map((input) => call(`2026-03-0${1 + (input % 2)}`, { input, model: `m${input}` }))
  const entries = await entriesOf(await setUp({ s: { calls } }).read(), {}, directory)
  const { days, series } = chartOf(entries, 'model', 'tokens')
  expect(days).toEqual(['2026-03-01', '2026-03-02'])
  expect(series.map(({ name }) => name)).toEqual(['m7', 'm6', 'm5', 'm4', 'm3', undefined])
  expect(series.at(-1).values).toEqual([2, 1])
})
