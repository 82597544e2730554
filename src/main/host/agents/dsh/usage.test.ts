import { expect, test } from 'vitest'
import { exchange, jsonLines, scratchStore } from '../../../../../e2e/support/stores'
import { usageIn } from '../../../../../e2e/support/usage'

const time = Date.UTC(2026, 2, 1)
const row = (type, data, rest = {}) => ({ type, time, data, ...rest })
const reply = (inputTokens, rest = {}) =>
  row('assistant/message', { message: { source: { model: 'chat' } }, usage: { inputTokens } }, rest)

test('a subagent counts for the session that started it', async () => {
  const { home, write } = scratchStore('dsh')
  const alone = write({ turns: [exchange('One'), exchange('Two')] })
  const delegating = write({
    turns: [{ prompt: 'Go', steps: [{ subagent: 'Count', title: 'Count', steps: [{ say: '3' }] }] }],
  })
  expect((await usageIn(home)).bySession('calls')).toEqual({ [alone.sessionId]: 2, [delegating.sessionId]: 2 })
})

test('failed attempts and summaries count, and a fork’s copy and a rewritten reply do not', async () => {
  const { home, put } = scratchStore('dsh')
  put('sessions/app/fork/session.v4.jsonl', [
    { type: 'session', version: 4, id: 'fork', cwd: '/code/app', parentSession: 'a', isSeeded: true },
    row('request/header', { header: { config: { model: 'asked' } } }),
    reply(9000),
    row('session/end-seed', { inherited: true }),
    row('assistant/attempt', { stream: [{ chunk: { type: 'usage', usage: { inputTokens: 3 } } }] }),
    reply(200),
    row('session/end-seed', {}),
    reply(200, { surfaceOp: { op: 'replace' } }),
    row('compaction/summary', { model: 'small', usage: { inputTokens: 10 } }),
  ])
  put('sessions/app/old/session.jsonl', jsonLines([{ type: 'session', version: 0, id: 'old' }]))
  const { models, bySession, problems } = await usageIn(home)
  expect(models.map(({ model, input }) => `${model} ${input}`)).toEqual(['chat 200', 'small 10', 'asked 3'])
  expect(bySession('project')).toEqual({ fork: '/code/app' })
  expect(problems.map(({ problem }) => problem.key)).toEqual(['usage.unread', 'dsh.olderLog'])
})
