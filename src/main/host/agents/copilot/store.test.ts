import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { line } from '../../../../../e2e/support/live-sessions'
import { exchange, found, jsonLines, linesOf, scratchStore } from '../../../../../e2e/support/stores'
import { Pass } from '../../inspector/pass'
import { bytesOf } from '../logs/bytes'
import { withLines } from '../logs/lines'
import { modes } from './modes'
import { progressOf } from './status'
import { createUsageSource } from './usage'

let serial = 0
const event = (type, data = {}) => ({ type, data, id: `e${++serial}`, timestamp: '2026-01-01T10:00:00.000Z' })

test('reads a recorded session, with its subagent under its call', async () => {
  const { addRecording, read, summary, store } = scratchStore('copilot')
  const id = addRecording()
  const { rows } = await read(id)
  expect(rows.map(line)).toEqual([
    'user: Tidy the notes',
    'thought: Read first.',
    'message: Reading.',
    'read completed: notes.txt',
    'read completed: a.txt',
    'edit completed: notes.txt',
    'edit completed: new.txt',
    'execute failed: touch made; echo out; exit 3',
    'plan failed: update_todo',
    'read failed: gone.txt',
    'message: Tidied.',
    'user: Try this',
    'execute rejected: touch rejected',
    '(cancelled)',
    'user: Delegate',
    'subagent completed: Count lines',
    '  message: Counting.',
    '  execute completed: wc -l notes.txt',
    '  message: Three lines.',
    'message: It is three.',
    'user: Fail now',
    '(failed)',
    'user: Take long',
    'execute completed: echo begun',
    '(cancelled)',
    'user: Look at this',
    'message: A dot.',
    'user: Look at that',
    'message: A dot.',
    'compaction: completed',
    'user: Carry on',
    'message: Carried on.',
  ])
  expect(rows.slice(5, 8)).toMatchObject([
    { approval: 'allowed', diffs: [{ oldText: 'one\ntwo\nthree\n', newText: 'one\n2\nthree\n' }] },
    { diffs: [{ oldText: null, newText: 'new\n' }] },
    { output: 'out', exitCode: 3 },
  ])
  expect(await read(id, 1)).toEqual(await read(id))
  expect(await summary(id)).toMatchObject({ cwd: '/home/dev/project', title: 'Tidy the notes', branch: 'main' })
  const [image, file] = rows.flatMap((row) => row.blocks ?? []).filter(({ type }) => type !== 'text')
  expect((await store.image(await store.locate(id), image.locator)).data).toHaveLength(70)
  expect(file).toEqual({ type: 'file', name: 'notes.txt', uri: 'file:///home/dev/project/notes.txt' })
})

test('reads the flat logs and the tools of older versions, and ends a call that was stopped', async () => {
  const { put, read, summary } = scratchStore('copilot')
  const patch = '*** Begin Patch\n*** Add File: b.txt\n+b\n*** End Patch'
  const toolRequests = [
    {
      toolCallId: 'a',
      name: 'str_replace_editor',
      arguments: { command: 'str_replace', path: 'a.txt', old_str: '1', new_str: '2' },
    },
    { toolCallId: 'b', name: 'apply_patch', arguments: patch },
    { toolCallId: 'c', name: 'bash', arguments: '{"command":"make"}' },
  ]
  put('session-state/old.jsonl', [
    event('session.info', { infoType: 'folder_trust', message: 'Folder /code/app has been added to trusted folders.' }),
    event('user.message', { content: 'Build' }),
    event('assistant.message', { messageId: 'm', content: '', toolRequests }),
    event('tool.execution_complete', {
      toolCallId: 'c',
      success: true,
      result: { content: 'ok\n<exited with exit code 0>' },
    }),
    event('abort'),
    event('novel.thing'),
    '{"type":"user.message","data":',
  ])
  expect(await summary('old')).toMatchObject({ cwd: '/code/app', title: 'Build' })
  expect((await read('old')).rows.slice(1)).toMatchObject([
    { status: 'cancelled', diffs: [{ path: 'a.txt', oldText: '1', newText: '2' }] },
    { status: 'cancelled', diffs: [{ path: 'b.txt', newText: 'b\n' }] },
    { status: 'completed', command: 'make', output: 'ok', exitCode: 0 },
    { stopReason: 'cancelled' },
    { sentence: { key: 'logs.skipped.unknown' } },
    { sentence: { key: 'logs.skipped.damaged' } },
  ])
})

test.for([
  ['name: Plain words\nuser_named: true', 'Plain words'],
  [`name: 'A: "new" name'`, 'A: "new" name'],
  ['name: |-\n  Two\n\n  lines\nfork_count: 0', 'Two lines'],
  ['summary: An older\n  folded title', 'An older folded title'],
  ['name: null', 'Hello'],
  ['name: "never closed', 'Hello'],
])('takes the title from %j', async ([yaml, title]) => {
  const { put, write, summary } = scratchStore('copilot')
  const { sessionId } = write({ turns: [exchange('Hello')] })
  put(`session-state/${sessionId}/workspace.yaml`, `${yaml}\n`)
  expect(await summary(sessionId)).toMatchObject({ title, cwd: '/code/app' })
})

test('lists no folder without events, and no session without a prompt', async () => {
  const { put, store, summary } = scratchStore('copilot')
  put('session-state/bare/workspace.yaml', 'cwd: /code/app\n')
  put('session-state/empty/events.jsonl', [event('session.start')])
  expect((await store.scan()).files).toMatchObject([{ sessionId: 'empty' }])
  expect([await summary('empty'), await store.locate('../session-state/empty')]).toEqual([undefined, undefined])
})

test('tells from each line of the log what its program is doing', async () => {
  const { addRecording, store } = scratchStore('copilot')
  const all = linesOf((await store.locate(addRecording())).path)
  const at = (index) => withLines(bytesOf(Buffer.from(jsonLines(all.slice(0, index + 1)))), progressOf)
  const after = (pattern) => all.flatMap((text, index) => (pattern.test(text) ? at(index) : []))
  expect(
    after(/^{"type":"permission.requested/).map(({ status, call }) => `${status} ${call.command ?? call.name}`),
  ).toEqual([
    'waiting edit',
    'waiting create',
    'waiting touch made; echo out; exit 3',
    'waiting touch rejected',
    'waiting wc -l notes.txt',
    'waiting echo begun',
  ])
  const statuses = (pattern) => [...new Set(after(pattern).map(({ status }) => status))]
  expect(statuses(/^{"type":"(permission.completed|user.message|subagent.completed)/)).toEqual(['working'])
  expect(statuses(/^{"type":"(abort|session.error|session.compaction_complete)|"content":"Tidied/)).toEqual(['idle'])
})

test('counts a mark only while the process that made it lives', async () => {
  const { put, store } = scratchStore('copilot')
  const gone = spawn(process.execPath, ['-e', ''])
  await once(gone, 'exit')
  put(`session-state/dead/inuse.${gone.pid}.lock`, '')
  utimesSync(put(`session-state/reused/inuse.${process.pid}.lock`, ''), 1000, 1000)
  expect(await store.holders()).toEqual([])
  put(`session-state/dead/inuse.${process.pid}.lock`, '')
  expect(await store.holders()).toMatchObject([{ sessionId: 'dead', pid: process.pid }])
})

test('does not resume autopilot unless everything was allowed', async () => {
  const { put, store } = scratchStore('copilot')
  const setupAfter = async (...events) => {
    put('session-state/s.jsonl', events)
    return store.setup(await store.locate('s'))
  }
  const autopilot = event('session.mode_changed', { newMode: 'autopilot' })
  expect(await setupAfter(event('session.start'))).toEqual({ mode: modes.interactive })
  expect(await setupAfter(autopilot)).toEqual({ lapsedMode: modes.autopilot })
  expect(await setupAfter(event('session.permissions_changed', { allowAllPermissions: true }), autopilot)).toEqual({
    mode: modes.autopilot,
  })
})

test('adds up to Copilot’s own total, whether it logs calls or only totals', async () => {
  const { addRecording, home, store } = scratchStore('copilot')
  const { path } = await store.locate(addRecording())
  const source = createUsageSource({ HOME: home })
  const input = async () => {
    const { calls } = await source.read((await source.list()).sessions[0])
    return calls.reduce((sum, call) => sum + call.input + call.cacheRead + call.cacheWrite, 0)
  }
  const total = JSON.parse(linesOf(path).at(-1)).data.modelMetrics['gpt-4.1'].usage.inputTokens
  // Its total leaves out the call that wrote the summary.
  expect(await input()).toBe(total + 1016)
  writeFileSync(path, jsonLines(linesOf(path).filter((text) => !text.includes('session.usage_record'))))
  expect(await input()).toBe(total)
})

test('traces instructions to their files, and knows what a compaction took', async () => {
  const { addRecording, home } = scratchStore('copilot')
  const cwd = join(home, 'project')
  mkdirSync(cwd)
  writeFileSync(join(cwd, 'AGENTS.md'), 'Use tabs.\n')
  const pass = new Pass({ machine: '.', agent: 'copilot', sessionId: addRecording(), cwd }, { HOME: home })
  await pass.advance()
  expect((await pass.instructions()).files).toMatchObject([
    { text: 'Be brief.', disk: 'unknown' },
    { text: 'Use tabs.', path: expect.stringMatching(/AGENTS\.md$/), disk: 'unchanged', inferred: true },
  ])
  expect(pass.ledger.forgotten().filter((id) => id.startsWith('user:'))).toHaveLength(7)
  expect(pass.ledger.calls()).toHaveLength(14)
})

test('is searched in its subagents, and not in its system prompt', async () => {
  const { addRecording, home } = scratchStore('copilot')
  addRecording()
  expect(await found(home, 'Counting')).toEqual(['Tidy the notes: message'])
  expect(await found(home, 'Path does not exist', true)).toEqual(['Tidy the notes: tool_call'])
  expect(await found(home, 'Be brief')).toEqual([])
})
