import { execFile } from 'node:child_process'
import { rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { startModel } from '../../../../../e2e/support/model'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { jsonLines, scratchStore } from '../../../../../e2e/support/stores'
import { usageIn } from '../../../../../e2e/support/usage'

const start = Date.UTC(2026, 2, 1, 12)
const hour = 3600_000

function reply(sessionId, id, hours, usage = {}, { model = 'opus', ...rest } = {}) {
  const message = { id, model, content: [], usage: { input_tokens: 90, output_tokens: 10, ...usage } }
  const timestamp = new Date(start + hours * hour).toISOString()
  return { parentUuid: null, message, type: 'assistant', timestamp, cwd: '/code/app', sessionId, ...rest }
}

/** Each model has its dollars and its tokens. */
function costState(models: Record<string, [number, number]>, rest = {}) {
  const usage = Object.entries(models).map(([model, [costUSD, inputTokens]]) => [model, { costUSD, inputTokens }])
  return { type: 'cost-state', startTime: start, modelUsage: Object.fromEntries(usage), ...rest }
}

test('agrees with the model’s requests and with Claude Code’s own cost, across a subagent, a resume and a fork', async () => {
  const model = await startModel([{ when: 'Delegate', steps: [{ subagent: 'Count', title: 'Count' }] }])
  const box = createSandbox({ model })
  onTestFinished(() => model.close().finally(box.remove))
  async function claude(...args: string[]) {
    const options = { env: box.env, cwd: box.project }
    const running = promisify(execFile)(join(box.bin, 'claude'), ['-p', '--output-format', 'json', ...args], options)
    running.child.stdin.end()
    return JSON.parse((await running).stdout)
  }
  const { session_id: id, total_cost_usd: atFork } = await claude('Delegate')
  const fork = await claude('--resume', id, '--fork-session', 'Two')
  const resumed = await claude('--resume', id, 'Three')

  const { total, bySession } = await usageIn(box.home)
  expect(total).toMatchObject({ calls: model.requests.length, input: 1200 * model.requests.length, unpriced: 0 })
  expect(bySession('cost')).toEqual({
    [id]: expect.closeTo(resumed.total_cost_usd, 6),
    [fork.session_id]: expect.closeTo(fork.total_cost_usd - atFork, 6),
  })
}, 60_000)

test('a reply’s rows count once, with the output of the last, wherever its fields are', async () => {
  const { home, put } = scratchStore('claude')
  const { type, ...last } = reply('a', 'm1', 0, { output_tokens: 427, cache_creation_input_tokens: 5 })
  const result = { parentUuid: null, type: 'user', toolUseResult: { usage: { input_tokens: 9000 } } }
  const rows = jsonLines([
    reply('a', 'm1', 0, { output_tokens: 1 }),
    result,
    JSON.stringify({ type, ...last }).replaceAll('":', '": '),
    '{"parentUuid":null,"message":{"usage":{"input_tok',
    reply('a', 'm2', 0, { input_tokens: 0, output_tokens: 0 }, { model: '<synthetic>' }),
    reply('a', 'm3', 0, { input_tokens: -5, output_tokens: 1e30, cache_read_input_tokens: 7 }),
  ])
  put('projects/p/a.jsonl', `\uFEFF${rows.replaceAll('\n', '\r\n')}`)
  const { total, models, problems } = await usageIn(home)
  expect(problems).toEqual([{ agent: 'claude', problem: { key: 'usage.unread', values: { count: 1 } } }])
  expect(total).toEqual({ input: 90, output: 427, cacheWrite: 5, cacheRead: 7, calls: 2, unpriced: 529 })
  expect(models.map(({ model }) => model)).toEqual(['opus'])
})

test('an advisor’s call counts under its own model', async () => {
  const { home, put } = scratchStore('claude')
  const iterations = [
    { type: 'message', input_tokens: 90, output_tokens: 10 },
    { type: 'advisor_message', model: 'sage', input_tokens: 5000, output_tokens: 70 },
  ]
  put('projects/p/a.jsonl', [reply('a', 'm1', 0, { iterations }), reply('a', 'm1', 0, { iterations })])
  expect((await usageIn(home)).models).toMatchObject([
    { model: 'sage', input: 5000 },
    { model: 'opus', input: 90 },
  ])
})

test('subagents count for their session, wherever their logs are and even once it is gone', async () => {
  const { home, put } = scratchStore('claude')
  put('projects/p/a.jsonl', [reply('a', 'm1', 0)])
  put('projects/p/a/subagents/agent-aside.jsonl', [reply('a', 'm1', 0), reply('a', 'm2', 1)])
  put('projects/p/a/subagents/workflows/w/agent-deep.jsonl', [reply('a', 'm3', 1)])
  put('projects/p/agent-flat.jsonl', [reply('a', 'm4', 1)])
  put('projects/p/deleted/subagents/agent-left.jsonl', [reply('deleted', 'm5', 1)])
  expect((await usageIn(home)).bySession('calls')).toEqual({ a: 4, deleted: 1 })
})

test.each([
  ['the terminal', { requestSessionId: 'a' }],
  ['the adapter', { forkedFrom: { sessionId: 'a' } }],
  ['version 2.0', { sessionId: 'a' }],
])('a copy made by %s counts for the original, or else once for its forks', async (_, mark) => {
  const { home, put } = scratchStore('claude')
  put('projects/p/b.jsonl', [reply('b', 'm1', 0, {}, mark), reply('b', 'm2', 1)])
  put('projects/p/c.jsonl', [reply('c', 'm1', 0, {}, mark)])
  const original = put('projects/p/a.jsonl', [reply('a', 'm1', 0)])
  expect((await usageIn(home)).bySession('calls')).toEqual({ a: 1, b: 1 })
  rmSync(original)
  expect((await usageIn(home)).total.calls).toBe(2)
})

test('a copy with a new time stays on its original’s day, also when that day is not asked for', async () => {
  const { home, put } = scratchStore('claude')
  const old = { version: '1.0.80' }
  utimesSync(put('projects/p/a.jsonl', [reply('a', 'm1', 0, {}, old)]), start / 1000, start / 1000)
  put('projects/p/b.jsonl', [reply('b', 'm1', 240, {}, old), reply('b', 'm2', 241, {}, old)])
  expect((await usageIn(home, { since: '2026-03-10' })).days).toMatchObject([{ day: '2026-03-11', calls: 1 }])
})

test('cost covers only the calls that were logged with one', async () => {
  const { home, put } = scratchStore('claude')
  put('projects/p/a.jsonl', [
    reply('a', 'm1', 0),
    costState({ 'opus[1m]': [1, 100], haiku: [0.25, 50] }),
    costState({ 'opus[1m]': [1, 100], haiku: [0.25, 50] }),
    // This run was killed, and the next one took up the totals from before it.
    reply('a', 'm2', 24),
    reply('a', 'm3', 48),
    reply('a', 'm4', 72, { input_tokens: 290 }),
    costState({ 'opus[1m]': [5, 500], haiku: [0.25, 50] }),
    reply('a', 'm5', 96),
  ])
  put('projects/p/guessed.jsonl', [
    reply('guessed', 'g', 96),
    costState({ opus: [9, 100] }, { hasUnknownModelCost: true }),
  ])
  put('projects/p/early.jsonl', [
    reply('early', 'e', 120, {}, { costUSD: 2 }),
    reply('early', 'e', 120, {}, { costUSD: 2 }),
  ])
  const { days, total } = await usageIn(home)
  expect(days.map(({ cost }) => cost)).toEqual([1.25, undefined, 1, 3, undefined, 2])
  expect(total).toMatchObject({ calls: 7, unpriced: 300 })
})

test('a fork whose original is gone has no cost until its totals can be told apart', async () => {
  const { home, put } = scratchStore('claude')
  put('projects/p/b.jsonl', [
    reply('b', 'm1', 0, {}, { requestSessionId: 'a' }),
    reply('b', 'm2', 1),
    costState({ opus: [2, 200] }),
    reply('b', 'm3', 2),
    costState({ opus: [3, 300] }),
  ])
  expect((await usageIn(home)).total).toMatchObject({ cost: 1, unpriced: 200 })
})
