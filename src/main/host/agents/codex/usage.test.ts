import { zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { jsonLines, scratchStore } from '../../../../../e2e/support/stores'
import { usageIn } from '../../../../../e2e/support/usage'

const row = (type, payload, timestamp = '2026-03-01T10:00:00.000Z') => ({ timestamp, type, payload })
const header = (id, rest = {}) => row('session_meta', { id, cwd: '/code/app', ...rest })
const turn = (model) => row('turn_context', { model })
const tokens = (count) => ({ input_tokens: count, output_tokens: 0, total_tokens: count })
const record = (thread_id, count) => row('token_usage_record', { thread_id, usage: tokens(count) })
const name = (id) => `sessions/2026/03/01/rollout-2026-03-01T10-00-00-${id}.jsonl`

function count(last, total, rate_limits = null, at?: string) {
  const info = { last_token_usage: last && tokens(last), total_token_usage: tokens(total) }
  return row('event_msg', { type: 'token_count', info, rate_limits }, at)
}

test('a recorded session counts each call once, with its compaction and its subagent', async () => {
  const { home, addRecording } = scratchStore('codex')
  const id = addRecording()
  // Codex's own running totals end at 28,520 and 1,240.
  const { total, bySession, models } = await usageIn(home)
  expect(total.input + total.output).toBe(28_520 + 1240)
  expect(bySession('calls')).toEqual({ [id]: 24 })
  expect(models).toMatchObject([{ model: 'gpt-6.3-astra' }])
})

test('only a count that moves the total is a call, and cached tokens are not input as well', async () => {
  const { home, put } = scratchStore('codex')
  const cached = { input_tokens: 100, cached_input_tokens: 40, cache_write_input_tokens: 30, output_tokens: 10 }
  put(name('a'), [
    header('a'),
    turn('one'),
    row('event_msg', { type: 'token_count', info: null }),
    count(1000, 1000),
    count(1000, 1000),
    count(undefined, 1500),
    turn('two'),
    row('token_usage_record', { thread_id: 'a', usage: { ...cached, reasoning_output_tokens: 5 } }),
    count(110, 1610),
    // A compaction by the server moves no total.
    record('a', 7),
    count(400, 1610),
  ])
  expect((await usageIn(home)).models).toMatchObject([
    { model: 'one', calls: 2, input: 1500 },
    { model: 'two', calls: 2, input: 37, cacheRead: 40, cacheWrite: 30, output: 10 },
  ])
})

test('no kind of fork counts its parent’s calls again, and a reverted turn still counts', async () => {
  const { home, put } = scratchStore('codex')
  const parent = [header('a'), count(1000, 1000), record('a', 200), count(200, 1200)]
  const history_base = { thread_id: 'a', end_ordinal_exclusive: 4 }
  put(
    name('a'),
    parent.map(({ timestamp, ...rest }, ordinal) => ({ timestamp, ordinal, ...rest })),
  )
  put(name('copy'), [header('copy', { forked_from_id: 'a' }), ...parent, count(200, 1200), count(30, 1230)])
  put(name('child'), [header('child', { forked_from_id: 'copy', parent_thread_id: 'copy' }), ...parent, count(4, 1204)])
  put(name('link'), [header('link', { forked_from_id: 'a', history_base }), count(200, 1200), count(50, 1250)])
  put(name('a_b'), [header('a', { history_base }), record('a', 6), count(6, 1206)])
  expect((await usageIn(home)).bySession('input')).toEqual({ a: 1206, copy: 34, link: 50 })
})

test('archived and packed logs count, a packed twin does not, and a damaged one hides no other', async () => {
  const { home, put } = scratchStore('codex')
  const packed = (id) => zstdCompressSync(jsonLines([header(id), count(10, 10)]))
  put(name('a').replace('sessions/2026/03/01', 'archived_sessions'), [header('a'), count(10, 10)])
  put(`${name('a')}.zst`, packed('a'))
  put(`${name('b')}.zst`, packed('b'))
  put(`${name('c')}.zst`, 'not packed at all')
  const { bySession, problems } = await usageIn(home)
  expect(bySession('input')).toEqual({ a: 10, b: 10 })
  expect(problems.map(({ problem }) => problem.key)).toEqual(['usage.unread', 'logs.notUnpacked'])
})

test('quota is the newest reading of each limit that has not been reset since', async () => {
  const { home, put } = scratchStore('codex')
  const now = Math.floor(Date.now() / 1000)
  const ago = (seconds) => new Date((now - seconds) * 1000).toISOString()
  const limits = (used_percent) => ({
    limit_id: 'codex',
    primary: { used_percent, window_minutes: 300, resets_at: now - 5 },
    secondary: { used_percent, window_minutes: 10_080, resets_at: now + 3600 },
  })
  const older = [header('a'), count(1, 1, limits(10), ago(900))]
  put(name('a'), older)
  put(name('b'), [header('b'), count(1, 1, limits(75), ago(600)), count(1, 1, { primary: null }, ago(500))])
  put(name('c'), [header('c', { forked_from_id: 'a' }), older[0], count(1, 1, limits(10), ago(60))])
  expect((await usageIn(home)).quota).toEqual([
    { agent: 'codex', windowMinutes: 10_080, remaining: 0.25, resetsAt: (now + 3600) * 1000, at: (now - 600) * 1000 },
  ])
})
