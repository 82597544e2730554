import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { exchange, jsonLines, linesOf, recordings, scratchStore } from '../../../../../e2e/support/stores'
import { writers } from '../../../../../e2e/support/writers/index.ts'

const nameOf = (ids: string) => `sessions/2027/01/02/rollout-2027-01-02T07-00-00-${ids}.jsonl`
const event = (type, payload?) => ({ type: 'event_msg', payload: { type, ...payload } })
const response = (type, payload) => ({ type: 'response_item', payload: { type, ...payload } })

/** The rows of a rollout that goes on from all that `base` holds now. */
function continuation(id: string, base: { sessionId: string; path: string }, prompt: string) {
  const ordinal = JSON.parse(linesOf(base.path).at(-1)).ordinal + 1
  const history_base = {
    thread_id: base.sessionId,
    end_ordinal_exclusive: ordinal,
    end_byte_offset: statSync(base.path).size,
  }
  const item = { type: 'UserMessage', id: prompt, content: [{ type: 'text', text: prompt }] }
  return [
    { ordinal, type: 'session_meta', payload: { id, cwd: '/fork', history_mode: 'paginated', history_base } },
    { ordinal: ordinal + 1, ...event('item_completed', { item }) },
  ]
}

test('a fork shows its parents’ turns up to where it left them, and says when they are gone', async () => {
  const { write, put, read, summary, store } = scratchStore('codex')
  const parent = write({ turns: [exchange('One')] })
  const fork = { sessionId: 'f1', path: put(nameOf('f1'), continuation('f1', parent, 'Forked')) }
  put(nameOf('f2'), continuation('f2', fork, 'Forked again'))
  parent.append(exchange('Only in the parent'))
  const expected = ['> One', 'Answer to One', '> Forked', '> Forked again']
  expect(outline((await read('f2', 1)).rows)).toEqual(expected)
  for (const id of ['f1', 'f2']) expect(await summary(id)).toEqual({ cwd: '/fork', title: 'One' })
  expect(await store.itemsAt(await store.locate('f2'), [0])).toBeUndefined()
  expect(store.relatedLogs(await store.locate('f2'))).toEqual([fork.path, parent.path])

  writeFileSync(parent.path, readFileSync(parent.path, 'utf8').replaceAll('\n', '\r\n'))
  expect(outline((await read('f2')).rows)).toEqual(expected)
  rmSync(parent.path)
  expect(outline((await read('f2')).rows)).toEqual(['! logs.parentMissing', '> Forked', '> Forked again'])
  put(nameOf('recorded'), readFileSync(join(recordings, 'codex/fork.jsonl')))
  expect(outline((await read('recorded')).rows)[0]).toBe('! logs.parentMissing')
})

test('a reverted thread is its newest rollout, from which the turns that it left open', async () => {
  const { write, put, read, store } = scratchStore('codex')
  const thread = write({ turns: [exchange('One')] })
  const rows = continuation(thread.sessionId, thread, 'Better')
  thread.append(exchange('Regretted'))
  const { end } = await store.page(await store.locate(thread.sessionId))
  expect(store.affects(put(nameOf(`${thread.sessionId}_r2`), rows))).toEqual({ sessionId: thread.sessionId })
  expect(await store.after(await store.locate(thread.sessionId, thread.path), end)).toBe('stale')
  const { rows: shown } = await read(thread.sessionId)
  expect(outline(shown.filter(({ childSessionId }) => !childSessionId))).toEqual([
    '> One',
    'Answer to One',
    '! logs.otherBranch',
    '> Better',
  ])
  const { title, childSessionId } = shown.find((row) => row.childSessionId)
  expect([title, ...outline((await read(childSessionId)).rows)]).toEqual([
    'Regretted',
    '> Regretted',
    'Answer to Regretted',
  ])
  expect(store.relatedLogs(await store.locate(thread.sessionId))).toEqual([thread.path])
  expect((await store.scan()).files).toHaveLength(1)
})

test('a packed log reads as the plain one did', async () => {
  const { addRecording, store, read, summary, put } = scratchStore('codex')
  const id = addRecording()
  const { path } = await store.locate(id)
  const plain = [{ ...(await summary(id)), updatedAt: undefined }, await read(id)]
  writeFileSync(`${path}.zst`, zstdCompressSync(readFileSync(path)))
  rmSync(path)
  expect([await summary(id), await read(id, 5000)]).toEqual(plain)
  expect(store.relatedLogs(await store.locate(id))).toBeUndefined()
  put(`${nameOf('noise')}.zst`, 'not packed')
  await expect(summary('noise')).rejects.toThrow('logs.notUnpacked')
})

test('of a packed log past the limit both ends show, in bounded memory, and far past it none', async () => {
  const { home, store, read } = scratchStore('codex')
  /** A session whose first turn is followed by a row of this size, and then by another turn. */
  function packedWith(megabytes) {
    const { path, sessionId, append } = writers.codex(home, { cwd: home, turns: [exchange('First')] })
    const start = readFileSync(path)
    append(exchange('Last'))
    const end = Buffer.concat([Buffer.from('\n'), readFileSync(path).subarray(start.length)])
    // A frame of blocks that each repeat one byte 128 K times, and an empty last one.
    const blocks = Buffer.alloc(4 * 8 * megabytes, Buffer.from([0x02, 0x00, 0x10, 0x78]))
    const middle = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58]), blocks, Buffer.from([1, 0, 0])]
    writeFileSync(`${path}.zst`, Buffer.concat([zstdCompressSync(start), ...middle, zstdCompressSync(end)]))
    rmSync(path)
    return sessionId
  }
  const large = packedWith(1000)
  const before = process.memoryUsage().rss
  const { rows } = await read(large)
  expect(rows.map((row) => row.sentence?.key ?? outline([row])[0]).filter(Boolean)).toEqual([
    '> First',
    'Answer to First',
    'logs.middleLeftOut',
    '> Last',
    'Answer to Last',
  ])
  expect(process.memoryUsage().rss - before).toBeLessThan(600 * 2 ** 20)

  const huge = packedWith(50_000)
  expect(await store.summarize(await store.locate(huge))).toMatchObject({ cwd: home })
  await expect(read(huge)).rejects.toThrow('logs.tooLargeUnpacked')
})

test('a legacy log has its calls in the model’s rows, and sets apart the turns that were undone', async () => {
  const { put, read, store, summary } = scratchStore('codex')
  const called = (call_id, name, input, output) => [
    response('function_call', { call_id, name, arguments: JSON.stringify(input) }),
    response('function_call_output', { call_id, output }),
  ]
  const patch =
    '*** Begin Patch\n*** Update File: a.ts\n-first\n+top\n@@\n keep\n-old\n+new\n*** Add File: b.ts\n+made\n*** End Patch\n'
  const path = put(nameOf('old'), [
    ...linesOf(join(recordings, 'codex/legacy-history.jsonl')),
    ...called('1', 'shell', { command: ['bash', '-lc', 'make'] }, '{"output":"no rule","metadata":{"exit_code":2}}'),
    ...called(
      '2',
      'exec_command',
      { cmd: 'ls' },
      'Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 0\nOutput:\na.ts',
    ),
    ...called('3', 'apply_patch', { input: patch }, 'Success.'),
    event('user_message', { message: 'Regretted' }),
    event('agent_message', { message: 'Oops' }),
  ])
  const { end } = await store.page(await store.locate('old'))
  appendFileSync(
    path,
    jsonLines([event('thread_rolled_back', { num_turns: 1 }), event('user_message', { message: 'Better' })]),
  )
  expect(await store.after(await store.locate('old'), end)).toBe('stale')
  const { rows } = await read('old', 1)
  expect(outline(rows).filter((line) => !line.startsWith('['))).toEqual([
    '> Old format',
    '(thinks)',
    'Hello there, all **good**.',
    '! logs.rolledBack',
    '> Better',
  ])
  expect(rows.filter(({ type }) => type === 'tool_call').slice(0, -1)).toMatchObject([
    { command: 'make', status: 'failed', exitCode: 2, output: 'no rule' },
    { command: 'ls', status: 'completed', exitCode: 0, output: 'a.ts' },
    {
      diffs: [
        { path: 'a.ts', oldText: 'first\n', newText: 'top\n' },
        { path: 'a.ts', oldText: 'keep\nold\n', newText: 'keep\nnew\n' },
        { path: 'b.ts', oldText: null, newText: 'made\n' },
      ],
    },
  ])
  expect(rows.filter(({ type }) => type === 'injected').map(({ producer }) => producer)).toContain(
    'agents_md.instructions',
  )
  expect(await summary('old')).toMatchObject({ cwd: '/home/dev/project', title: 'Old format' })
})

test('what an editor or Codex itself put before a prompt is neither the user’s words nor the title', async () => {
  const { put, read, summary } = scratchStore('codex')
  const editor = '# Context from my IDE setup:\n\n## Active file: /code/a.ts\n\n'
  const files = '# Files mentioned by the user:\n\n## notes.md: /code/notes.md\n\n## "a: b.txt": C:\\a.txt\n\n'
  const ordinary = 'Use this template:\n## My request:\nSomething'
  const headed = '# Notes\nkeep this part\n\n## My request:\ndo the thing'
  put(nameOf('ide'), [
    { type: 'session_meta', payload: { id: 'ide', cwd: '/code' } },
    event('user_message', { kind: 'environment_context', message: '<environment_context></environment_context>' }),
    event('user_message', { kind: 'plain', message: `${editor}## My request for Codex:\nFix the form\n` }),
    event('user_message', { message: `\n${files}## My request:\nRead these` }),
    event('user_message', { message: ordinary }),
    event('user_message', { message: headed }),
  ])
  const { rows } = await read('ide')
  expect(rows.filter(({ type }) => type === 'user').map(({ blocks }) => blocks)).toEqual([
    [{ type: 'text', text: 'Fix the form' }],
    [
      { type: 'file', name: 'notes.md' },
      { type: 'file', name: 'a: b.txt' },
      { type: 'text', text: 'Read these' },
    ],
    [{ type: 'text', text: ordinary }],
    [{ type: 'text', text: headed }],
  ])
  expect(rows.filter(({ type }) => type === 'injected').map(({ text }) => text)).toEqual([editor.trim(), files.trim()])
  expect((await summary('ide')).title).toBe('Fix the form')
})

test('titles follow the index, and archived and headless sessions of any provider are listed', async () => {
  const { write, put, summary, store, folder } = scratchStore('codex')
  const { sessionId, path } = write({ title: 'First', turns: [exchange('Hello')] })
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace('"source":"cli"', '"source":"exec"').replace('scripted', 'other'),
  )
  expect(await summary(sessionId)).toMatchObject({ cwd: '/code/app', title: 'First' })
  const index = join(folder, 'session_index.jsonl')
  appendFileSync(index, jsonLines(['{damaged', { id: sessionId, thread_name: 'Renamed' }]))
  expect(store.affects(index)).toBe('titles')
  expect(store.retitled()).toEqual([sessionId])
  renameSync(path, put(`archived_sessions/${basename(path)}`, ''))
  expect(await summary(sessionId)).toMatchObject({ cwd: '/code/app', title: 'Renamed', archived: true })
  expect(store.retitled()).toEqual([])
  appendFileSync(
    (await store.locate(sessionId)).path,
    jsonLines([{ type: 'turn_context', payload: { cwd: 'c:\\moved' } }]),
  )
  expect(await summary(sessionId)).toMatchObject({ cwd: 'C:\\moved' })
  expect(await summary(write({}).sessionId)).toBeUndefined()
})

test.for([
  ['read-only', 'never', 'user', 'read-only'],
  ['workspace-write', 'on-request', 'user', 'workspace-write'],
  ['workspace-write', 'on-request', 'auto_review', 'agent'],
  ['workspace-write', 'untrusted', 'user', undefined],
  ['danger-full-access', 'never', 'user', 'agent-full-access'],
  ['danger-full-access', 'on-request', 'user', undefined],
])('a %s sandbox that asks %s of the %s is mode %s', async ([type, approval_policy, approvals_reviewer, mode]) => {
  const { write, store } = scratchStore('codex')
  const { sessionId, path } = write({ turns: [exchange('Hello')] })
  const payload = { sandbox_policy: { type }, approval_policy, approvals_reviewer, model: 'm', effort: 'high' }
  appendFileSync(path, jsonLines([{ type: 'turn_context', payload }]))
  expect(await store.setup(await store.locate(sessionId))).toEqual({ model: 'm', effort: 'high', mode })
})
