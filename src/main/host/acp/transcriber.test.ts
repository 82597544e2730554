import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { line } from '../../../../e2e/support/live-sessions'
import { emptyTranscript, fold, foldRows } from '../../../shared/fold'
import { builtInAgents } from '../agents'
import { ItemRecord } from './record'
import { Transcriber } from './transcriber'

const custom = { id: 'custom', name: 'Custom' }
const text = (value) => ({ type: 'text', text: value })

function transcribe(agent, updates, replaying = false) {
  const transcriber = Object.assign(new Transcriber(agent), { replaying })
  return updates.flatMap((update) => transcriber.update({ sessionId: 'top', update }))
}

describe.each(['claude', 'codex'])('the recording of %s', (id) => {
  const transcriber = new Transcriber(builtInAgents.find((agent) => agent.id === id))
  const wire = readFileSync(join(import.meta.dirname, `../agents/fixtures/${id}/live.ndjson`), 'utf8')
  const prompts = new Set()
  const items = wire
    .trim()
    .split('\n')
    .map((row) => JSON.parse(row).msg)
    .flatMap(({ id, method, params, result }) => {
      if (method === 'session/update') return transcriber.update(params)
      if (result?.stopReason && prompts.has(id)) return transcriber.endTurn(`turn ${id}`, result).items
      if (method !== 'session/prompt') return []
      prompts.add(id)
      return transcriber.beginTurn(`turn ${id}`, params.prompt.slice(0, 1))
    })
  const rows = foldRows(items)

  test('gives commands, edits, subagents and compactions their fields', () => {
    const call = (kind, status) => rows.find((row) => row.kind === kind && row.status === status)
    expect(call('execute', 'failed')).toMatchObject({ exitCode: 3, output: expect.stringContaining('broken') })
    expect(call('edit', 'completed').diffs).toMatchObject([{ newText: expect.stringContaining('hello') }])
    expect(call('subagent', 'completed')).toMatchObject({ output: 'There are three files.' })
    expect(rows.find(({ type }) => type === 'compaction').status).toBe('completed')
    expect(transcriber.calls.running()).toEqual([])
  })

  test('is kept as one item a row, and loses nothing by it', () => {
    const record = new ItemRecord()
    record.add(items)
    const whole = ({ active, settled, ...facts }) => [
      facts,
      ...[...settled.rows, ...active.rows].map((row) => ({ ...row, continues: false })),
    ]
    expect(whole(fold(emptyTranscript, record.items))).toEqual(whole(fold(emptyTranscript, items)))
    // The plan and the usage are the two that have no row.
    expect(record.items).toHaveLength(rows.length + 2)
  })
})

test('any chunking of a stream without ids gives the same rows', async () => {
  const chunks = fc.array(fc.string({ minLength: 1, unit: 'grapheme' }), { minLength: 1 })
  const stream = (sessionUpdate, parts) => parts.map((part) => ({ sessionUpdate, content: text(part) }))
  const property = fc.property(chunks, chunks, chunks, (thought, before, after) => {
    const updates = [
      ...stream('agent_thought_chunk', thought),
      ...stream('agent_message_chunk', before),
      { sessionUpdate: 'tool_call', toolCallId: 'call', kind: 'search', title: 'Look' },
      ...stream('agent_message_chunk', after),
    ]
    expect(foldRows(transcribe(custom, updates)).map(line)).toEqual([
      `thought: ${thought.join('')}`,
      `message: ${before.join('')}`,
      'search pending: Look',
      `message: ${after.join('')}`,
    ])
  })
  await fc.assert(property, { seed: 1 })
})

test('a replayed prompt gets its attachments back, and an echo of a live one is left out', () => {
  const updates = ['Look', '[@image](data:image/png;base64,AAAA)', '[@a.txt](file:///a.txt)'].map((part) => ({
    sessionUpdate: 'user_message_chunk',
    content: text(part),
  }))
  expect(
    foldRows(
      transcribe(
        builtInAgents.find(({ id }) => id === 'codex'),
        updates,
        true,
      ),
    ),
  ).toMatchObject([{ blocks: [text('Look'), { type: 'image', data: 'AAAA' }, { type: 'file', uri: 'file:///a.txt' }] }])
  expect(transcribe(custom, updates)).toEqual([])
})

test('a result before its call, a fenced output and a deleted file', () => {
  const content = [
    { type: 'content', content: text('```console\ngone\n```') },
    { type: 'diff', path: '/a', oldText: 'a', newText: '', _meta: { kind: 'delete' } },
  ]
  const update = { sessionUpdate: 'tool_call_update', toolCallId: 'call', status: 'completed', content }
  expect(foldRows(transcribe(custom, [update]))).toMatchObject([
    { status: 'completed', output: 'gone', diffs: [{ oldText: 'a', newText: null }] },
  ])
})
