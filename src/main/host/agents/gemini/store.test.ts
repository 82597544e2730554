import { hash } from 'node:crypto'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { line } from '../../../../../e2e/support/live-sessions'
import { exchange, found, jsonLines, linesOf, scratchStore } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { Pass } from '../../inspector/pass'
import { createLibrary } from '../../library/create'
import { retention } from './retention'
import { createUsageSource } from './usage'

const overAcp = 'b8a19a93-4214-4b74-8a35-11c2b6839a8c'
const day = 24 * 3600 * 1000

const lines = (rows) =>
  rows
    .filter(({ type }) => type !== 'injected')
    .map((row) => (row.type === 'notice' ? (row.sentence?.key ?? row.text) : line(row)))
const user = (id, content) => ({ id, timestamp: '2026-01-01T10:00:00.000Z', type: 'user', content })
const reply = (id, content, more = {}) => ({ ...user(id, content), type: 'gemini', model: 'gemini-2.5-pro', ...more })
const header = (sessionId) => ({ sessionId, projectHash: 'hash', startTime: '2026-01-01T10:00:00.000Z' })
const wholeFile = (id, messages, more = {}) =>
  JSON.stringify({ ...header(id), lastUpdated: '2026-01-02T10:00:00.000Z', messages, ...more }, null, 2)

test('reads a terminal’s session, with its rewind and without the copies that a compaction makes', async () => {
  const { addRecording, read, summary } = scratchStore('gemini')
  const id = addRecording()
  const { rows } = await read(id)
  expect(lines(rows)).toEqual([
    'user: Make it',
    'message: Making.',
    'execute completed: touch made',
    'message: Made it.',
    'user: Try this',
    'execute rejected: touch rejected',
    '(cancelled)',
    'user: Delegate',
    'subagent completed: generalist',
    'message: It is three.',
    'user: Fail now',
    'gemini.turnDropped',
    '(failed)',
    'user: Take long',
    '(cancelled)',
    'gemini.turnDropped',
    'logs.otherBranch',
    'other completed: Wrong turn',
    'user: Say a lot',
    'message: A long answer. [stripped]',
    'user: Once more',
    'message: Again.',
    'user: !echo before',
    'execute completed: echo before',
    'compaction: completed',
    'user: Carry on',
    'message: Carried on.',
    'user: !echo typed',
    'execute completed: echo typed',
  ])
  expect(await read(id, 1)).toEqual(await read(id))
  expect(await summary(id)).toMatchObject({ cwd: '/home/dev/project', title: 'Make it' })
  const [subagent, rewound] = rows.flatMap((row) => row.childSessionId ?? [])
  expect(lines((await read(subagent)).rows).slice(0, 3)).toEqual([
    'user: Subtask: count',
    'message: Counting.',
    'read completed: notes.txt',
  ])
  expect(lines((await read(rewound)).rows)).toEqual(['user: Wrong turn', 'message: Turned.'])
})

test('reads the edits, commands, plan and images of a session over ACP', async () => {
  const { addRecording, read, store } = scratchStore('gemini')
  addRecording()
  const { rows, plan, usage } = await read(overAcp)
  const path = (name) => `/home/dev/project/${name}`
  expect(rows.filter(({ type }) => type === 'tool_call').slice(1, 8)).toMatchObject([
    { kind: 'read', output: 'a\n' },
    { diffs: [{ path: path('notes.txt'), oldText: 'one\ntwo\nthree\n', newText: 'one\n2\nthree\n' }] },
    { diffs: [{ path: path('new.txt'), oldText: null, newText: 'new\n' }] },
    { status: 'failed', output: 'out', exitCode: 3 },
    { kind: 'plan' },
    { status: 'failed', output: `File not found: ${path('gone.txt')}` },
    { status: 'rejected', command: 'touch rejected' },
  ])
  expect(plan).toEqual([{ content: 'Tidy', status: 'in_progress' }])
  expect(usage.tokens).toEqual({ input: 8615, cacheRead: 400, output: 25 })
  const image = rows.flatMap((row) => row.blocks ?? []).find(({ type }) => type === 'image')
  expect((await store.image(await store.locate(overAcp), image.locator)).data).toHaveLength(70)
})

test('a command that was stopped or timed out has not succeeded, whatever status is logged', async () => {
  const { put, read } = scratchStore('gemini')
  const ran = (id, status, output) => {
    const result = [{ functionResponse: { id, response: { output } } }]
    return reply(id, '', { toolCalls: [{ id, name: 'run_shell_command', args: { command: id }, status, result }] })
  }
  const stopped = 'Command was cancelled by user before it could complete. There was no output before it was cancelled.'
  const log = [
    header('stopped'),
    user('1', 'Over ACP'),
    ran('slow', 'success', 'Command was automatically cancelled because it exceeded the timeout of 5.0 minutes'),
    ran('quoted', 'success', `Output: ${stopped}`),
    ran('long', 'success', `<untrusted_context>\n${stopped}\n</untrusted_context>`),
    user('2', 'In a terminal'),
    ran('other', 'cancelled', stopped),
    { ...user('3', 'Request cancelled.'), type: 'info' },
  ]
  put('tmp/project/chats/session-2026-01-01T10-00-stopped.jsonl', jsonLines(log))
  expect(lines((await read('stopped')).rows)).toEqual([
    'user: Over ACP',
    'execute failed: slow',
    'execute completed: quoted',
    'execute cancelled: long',
    '(cancelled)',
    'user: In a terminal',
    'execute cancelled: other',
    '(cancelled)',
  ])
})

test('following a log a line at a time gives the rows of reading it whole', async () => {
  const { addRecording, store, read } = scratchStore('gemini')
  const id = addRecording()
  const { path } = await store.locate(id)
  const [first, ...rest] = linesOf(path)
  writeFileSync(path, `${first}\n`)
  let { items, end } = await store.page(await store.locate(id))
  for (const text of rest) {
    appendFileSync(path, `${text}\n`)
    const file = await store.locate(id)
    const added = await store.after(file, end)
    if (added === 'stale') ({ items, end } = await store.page(file, undefined, Infinity))
    else [items, end] = [[...items, ...added.items], added.end]
    expect(lines(foldRows(items))).toEqual(lines((await read(id, Infinity)).rows))
  }
})

test('reads a whole-file session, and finds its folder from the hash', async () => {
  const { put, read, summary, store } = scratchStore('gemini')
  const result = (id, output) => [{ functionResponse: { id, response: { output } } }]
  const old =
    'Command: make\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7'
  const toolCalls = [
    {
      id: 'a',
      name: 'read_file',
      args: { absolute_path: '/code/my app/src/a.ts' },
      status: 'success',
      result: result('a', 'x'),
    },
    { id: 'b', name: 'run_shell_command', args: { command: 'make' }, status: 'success', result: result('b', old) },
    {
      id: 'c',
      name: 'glob',
      status: 'success',
      result: result('c', '<tool_output_masked>…'),
      resultDisplay: 'Found 2',
    },
  ]
  const padding = Array.from({ length: 600 }, (_, index) => reply(`p${index}`, 'words '.repeat(200)))
  const folder = `tmp/${hash('sha256', '/code/my app')}/chats`
  put(
    `${folder}/session-2026-01-01T10-00-small.json`,
    wholeFile('small', [user('1', 'Build'), reply('2', '', { toolCalls })]),
  )
  put(
    `${folder}/session-2026-01-01T11-00-large.json`,
    wholeFile('large', [user('1', 'Go'), ...padding], { summary: 'Its title' }),
  )
  expect(await summary('small')).toMatchObject({ cwd: '/code/my app', title: 'Build' })
  expect(await summary('large')).toEqual({
    cwd: '/code/my app',
    title: 'Its title',
    updatedAt: Date.parse('2026-01-02T10:00Z'),
  })
  expect((await read('small')).rows.slice(2)).toMatchObject([{ output: 'no rule', exitCode: 2 }, { output: 'Found 2' }])
  expect((await read('large', 5000)).rows).toHaveLength(601)
  expect((await store.scan()).files).toHaveLength(2)
})

test('lists a session once, however many files it has, and reads them all', async () => {
  const { put, read, store } = scratchStore('gemini')
  const [first, second] = [
    [user('1', 'One'), reply('2', 'A')],
    [user('3', 'Two'), reply('4', 'B')],
  ]
  for (const project of [hash('sha256', '/code/app'), 'app']) {
    put(`tmp/${project}/chats/session-2026-01-01T10-00-same.json`, wholeFile('same', first))
    put(`tmp/${project}/chats/session-2026-01-01T11-00-same.json`, wholeFile('same', second))
  }
  const resumed = put('tmp/app/chats/session-2026-01-01T11-00-same.jsonl', [
    header('same'),
    ...second,
    user('5', 'Three'),
  ])
  put('tmp/app/chats/session-2026-01-01T12-00-same.jsonl', [header('same')])
  expect((await store.scan()).files).toMatchObject([{ sessionId: 'same', path: resumed }])
  expect(lines((await read('same', 1)).rows)).toEqual([
    'user: One',
    'message: A',
    'user: Two',
    'message: B',
    'user: Three',
  ])
})

test('reads a log whose edits each repeat all messages', async () => {
  const { put, read } = scratchStore('gemini')
  const [context, summary] = [
    user('c', '<session_context>\n</session_context>'),
    user('s', '<state_snapshot>S</state_snapshot>'),
  ]
  const all = (...messages) => ({ $set: { messages } })
  const turn = [user('1', 'One'), reply('2', 'A')]
  const rows = [
    header('id'),
    all(context),
    ...turn,
    all(context, ...turn),
    all(context, summary),
    user('3', 'Two'),
    all(context, summary),
  ]
  put('tmp/app/chats/session-2026-01-01T10-00-id.jsonl', rows)
  expect((await read('id', 1)).rows.map(({ type }) => type)).toEqual([
    'injected',
    'user',
    'message',
    'compaction',
    'user',
  ])
})

test('lists neither an empty session nor a subagent, and one bad file hides no other', async () => {
  const { put, write, home, store } = scratchStore('gemini')
  const { sessionId } = write({ turns: [exchange('Hello')], title: 'Greeting' })
  put('tmp/app/chats/session-1-empty.jsonl', [header('empty'), user('c', '<session_context>\n</session_context>')])
  put('tmp/app/chats/session-1-helper.json', wholeFile('helper', [user('1', 'Help')], { kind: 'subagent' }))
  put('tmp/app/chats/session-1-broken.json', '{"sessionId": "broken", "messages": [')
  const library = createLibrary({ HOME: home })
  const { upserts, hints } = await library.list({ agent: 'gemini' })
  await library.close()
  expect(upserts).toMatchObject([{ sessionId, title: 'Greeting' }])
  expect(hints.gemini.key).toBe('library.unrecognised')
  expect(await store.locate(`../${sessionId}`)).toBeUndefined()
})

test('counts each reply once, with those that were rewound and those of subagents', async () => {
  const { addRecording, home } = scratchStore('gemini')
  const id = addRecording()
  const source = createUsageSource({ HOME: home })
  const sessions = (await source.list()).sessions.filter(({ sessionId }) => sessionId.startsWith(id))
  const [own, subagent] = await Promise.all(sessions.map((session) => source.read(session)))
  // The scripted model numbered its answers in their prompt tokens.
  const numbers = [...own.calls, ...subagent.calls].map(({ input, cacheRead }) => input + cacheRead - 9000)
  expect([own.calls.length, subagent.calls.length, new Set(numbers).size, subagent.parentId]).toEqual([9, 2, 11, id])
})

test('knows the instructions in force, and what a compaction has kept', async () => {
  const { addRecording, home, read } = scratchStore('gemini')
  const id = addRecording()
  const passOver = async (sessionId) => {
    const pass = new Pass({ machine: '.', agent: 'gemini', sessionId, cwd: '/home/dev/project' }, { HOME: home })
    await pass.advance()
    return pass
  }
  expect((await (await passOver(overAcp)).instructions()).files).toMatchObject([
    { path: '/home/dev/project/GEMINI.md', text: 'Use tabs.' },
    { path: '/home/dev/project/lib/GEMINI.md', text: 'Keep lib pure.' },
  ])
  const forgotten = (await passOver(id)).ledger.forgotten()
  const kept = (await read(id)).rows.filter((row) => row.type === 'user' && !forgotten.includes(`user:${row.id}`))
  expect(lines(kept)).toEqual(['user: Once more', 'user: !echo before', 'user: Carry on', 'user: !echo typed'])
})

test('tells when a session is deleted, by its log and not its file, and has it kept longer', async () => {
  const { put, home, folder } = scratchStore('gemini')
  const env = { HOME: home, GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, 'system.json') }
  const lastUpdated = Date.now() - 28 * day
  const touch = (time) => ({ $set: { lastUpdated: new Date(time).toISOString() } })
  put('tmp/app/chats/session-1-old.jsonl', jsonLines([header('old'), user('1', 'One'), touch(lastUpdated)]))
  put('tmp/app/chats/session-1-new.jsonl', jsonLines([header('new'), user('1', 'One'), touch(Date.now())]))
  const due = async () => retention.deadlines(env, await retention.policy(env, []), Date.now() + 7 * day)
  expect(await due()).toEqual([{ sessionId: 'old', at: lastUpdated + 30 * day }])
  put('settings.json', '{\n  // Mine.\n  "general": { "vimMode": true }\n}\n')
  await retention.extend(env, 365)
  expect([await due(), (await retention.policy(env, [])).days]).toEqual([[], 365])
  expect(readFileSync(join(folder, 'settings.json'), 'utf8')).toMatch(/Mine[^]*vimMode/)
  put('settings.json', '{"general": {"sessionRetention": {"enabled": false}}}')
  expect(await retention.policy(env, [])).toBeUndefined()
})

test('is searched in its subagents, rewound turns and whole files, and not in its copies', async () => {
  const { addRecording, put, home } = scratchStore('gemini')
  addRecording()
  put('tmp/app/chats/session-1-old.json', wholeFile('old', [user('1', 'Old'), reply('2', 'Once more, then.')]))
  expect(await found(home, 'Once more')).toEqual(['Make it: user', 'Old: message'])
  expect(await found(home, 'Counting')).toEqual(['Make it: message'])
  expect(await found(home, 'Turned')).toEqual(['Make it: message'])
  expect(await found(home, '!echo typed')).toEqual(['Make it: user'])
  expect(await found(home, 'File not found', true)).toEqual(['Tidy the notes: tool_call'])
})
