import { spawnSync } from 'node:child_process'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { exchange, jsonLines, linesOf, recordings, scratchStore } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'

const row = (type, uuid, parentUuid, message, extra?) => ({ parentUuid, type, message, uuid, cwd: '/code', ...extra })
const user = (uuid, parent, content, extra?) => row('user', uuid, parent, { role: 'user', content }, extra)
const reply = (uuid, parent, id, block, extra?) => row('assistant', uuid, parent, { id, content: [block] }, extra)
const said = (uuid, parent, text) => reply(uuid, parent, `msg-${uuid}`, { type: 'text', text })
const call = (uuid, parent, id, name = uuid, input = {}) =>
  reply(uuid, parent, id, { type: 'tool_use', id: uuid, name, input })
const result = (uuid, parent, extra?) =>
  user(uuid, parent, [{ type: 'tool_result', tool_use_id: parent, content: 'ok' }], extra)

/** Also checks that a page for each row gives the same. */
async function session(rows) {
  const scratch = scratchStore('claude')
  const path = scratch.put('projects/-code/s.jsonl', rows)
  const whole = await scratch.read('s', Infinity)
  expect(await scratch.read('s', 1)).toEqual(whole)
  return { ...scratch, ...whole, path, file: await scratch.store.locate('s'), lines: outline(whole.rows) }
}

test('of two writers, the later one is the conversation, and the other can be opened', async () => {
  const { lines, rows, store, file, read } = await session(linesOf(join(recordings, 'claude/branched.jsonl')))
  expect(lines.filter((line) => /^[>!]/.test(line))).toEqual([
    '> Count slowly A',
    '> /model sonnet',
    '! Set model to `sonnet (claude-sonnet-5-5)`',
    '> Hello',
    '> One more',
    '! logs.otherBranch',
    '> From first process',
  ])
  const { childSessionId } = rows.find(({ title }) => title === 'From second process')
  expect(outline((await read(childSessionId)).rows)[0]).toBe('> From second process')
  expect(await store.setup(file)).toEqual({ model: 'claude-sonnet-5-5', effort: 'medium', mode: 'plan' })
})

test('parallel calls all keep their results, in whatever order those came', async () => {
  const calls = [call('A', 'u', 'm'), call('B', 'A', 'm'), call('C', 'B', 'm')]
  const { lines, store, file, path } = await session([
    user('u', null, 'Go'),
    ...calls,
    result('c', 'C'),
    result('b', 'B'),
    result('a', 'A'),
    said('z', 'a', 'Done'),
  ])
  expect(lines).toEqual(['> Go', '[A completed]', '[B completed]', '[C completed]', 'Done'])

  const logged = linesOf(path)
  writeFileSync(path, '')
  const followed = []
  let { end } = await store.page(file)
  for (const line of logged) {
    appendFileSync(path, `${line}\n`)
    const appended = await store.after(file, end)
    followed.push(...appended.items)
    end = appended.end
  }
  expect(outline(foldRows(followed))).toEqual(lines)
})

test('a rewind folds away the turns that it left, and makes a follower start again', async () => {
  const first = [user('u1', null, 'One'), said('a1', 'u1', 'Yes')]
  const left = [
    user('u2', 'a1', 'Two'),
    call('T', 'u2', 'm'),
    result('r', 'T'),
    said('a2', 'r', 'No'),
    user('u3', 'a2', 'Three'),
  ]
  const { store, file, path, read } = await session([...first, ...left])
  const { end } = await store.page(file)
  appendFileSync(path, jsonLines([user('u4', 'a1', 'Two again')]))
  expect(await store.after(file, end)).toBe('stale')
  expect(outline((await read('s', 1)).rows)).toEqual([
    '> One',
    'Yes',
    '! logs.otherBranch',
    expect.stringContaining('s:at-'),
    '> Two again',
  ])
})

test('history goes on past a missing parent, and past a compaction that names none', async () => {
  const boundary = {
    parentUuid: null,
    logicalParentUuid: 'lost',
    type: 'system',
    subtype: 'compact_boundary',
    uuid: 'b',
  }
  const text =
    'This session is being continued from before.\n\nSummary:\nShort.\n\nContinue the conversation from where it left off.'
  const rows = [
    user('u1', null, 'One'),
    said('a1', 'gone', 'Yes'),
    boundary,
    user('s', 'b', text, { isCompactSummary: true }),
  ]
  expect((await session([...rows, user('u2', 's', 'Two')])).lines).toEqual([
    '> One',
    'Yes',
    '~ completed Short.',
    '> Two',
  ])
})

test('/compact shows once, above its compaction', async () => {
  const command = (words) => `<command-name>/compact</command-name>\n<command-args>${words}</command-args>`
  const compactMetadata = { trigger: 'manual' }
  const { lines } = await session([
    user('u1', null, 'One'),
    {
      parentUuid: null,
      logicalParentUuid: 'u1',
      type: 'system',
      subtype: 'compact_boundary',
      uuid: 'b',
      compactMetadata,
    },
    user('s', 'b', 'Short.', { isCompactSummary: true }),
    user('c1', 's', command('keep the plan')),
    user('c2', 'c1', command('again')),
  ])
  expect(lines).toEqual(['> One', '> /compact keep the plan', '~ completed Short.', '> /compact again'])
})

test('a reply with several texts loses none, and inline subagent rows stay out', async () => {
  const text = (uuid, parent, words, apiBlockIndex) =>
    reply(uuid, parent, 'm', { type: 'text', text: words }, { apiBlockIndex })
  const rows = [
    user('u', null, 'Go'),
    text('t1', 'u', 'First. ', 0),
    call('T', 't1', 'm'),
    result('r', 'T'),
    text('t2', 'r', 'Second.', 2),
  ]
  const { lines } = await session([...rows, user('x', null, 'Inner', { isSidechain: true })])
  expect(lines).toEqual(['> Go', 'First. Second.', '[T completed]'])
})

test('the user’s words are told from what was added to them', async () => {
  const queued = { type: 'queued_command', prompt: 'And the docs', commandMode: 'prompt' }
  const { lines, rows } = await session([
    user(
      '1',
      null,
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
    ),
    user('2', '1', 'You are a reviewer.', { isMeta: true }),
    user('3', '2', 'Fix it\n<system-reminder>Be brief.</system-reminder>'),
    user('4', '3', 'What is `<command-name>x</command-name>` for?'),
    user('5', '4', '<bash-input>ls</bash-input>'),
    user('6', '5', '<bash-stdout>a.ts</bash-stdout><bash-stderr></bash-stderr>'),
    user('7', '6', '<task-notification>Built.</task-notification>'),
    { parentUuid: '7', type: 'attachment', attachment: queued, uuid: '8' },
  ])
  expect(lines).toEqual([
    '> /review 12',
    '> Fix it',
    '> What is `<command-name>x</command-name>` for?',
    '> !ls',
    '! a.ts',
    '> And the docs',
  ])
  const injected = rows.filter(({ type }) => type === 'injected').map(({ text }) => text)
  expect(injected).toEqual(['You are a reviewer.', 'Be brief.', 'Built.'])
})

test.each([
  'Why does my log have this?\n<system-reminder>\nsecret words\n</system-reminder>\nplease explain',
  'Explain this:\n<command-name>/foo</command-name>\n<bash-stdout>out</bash-stdout>',
  '<command-name>/foo</command-name>\nWhat is this tag?',
  '<bash-stdout>out</bash-stdout> is all that I got',
  'And this?\n<task-notification>Built.</task-notification>',
])('tags amid the user’s words are the user’s: %j', async (typed) => {
  const reminder = '<system-reminder>Be brief.</system-reminder>'
  const { rows } = await session([
    user('1', null, typed),
    user('2', '1', `${reminder}\n${typed}\n${reminder}${reminder}`),
  ])
  expect(rows.flatMap(({ blocks = [] }) => blocks).map(({ text }) => text)).toEqual([typed, typed])
})

test('a wrapper never shows, though it is cut off, holds its own tag or has a line after it', async () => {
  const { lines } = await session([
    user('1', null, '<bash-input>cat log</bash-input>'),
    user('2', '1', '<bash-stdout>a</bash-stdout>b</bash-stdout><bash-stderr></bash-stderr>'),
    user('3', '2', '<local-command-stdout>Cut'),
    user('4', '3', '<task-notification>Built.</task-notification>\nFull transcript available at: /tmp/a.output'),
  ])
  expect(lines).toEqual(['> !cat log', '! a</bash-stdout>b', '! Cut'])
})

test('what was pasted is the user’s, without its tags, and what other agents sent is not', async () => {
  const pasted = 'Error at line 3\n<system-reminder>Quoted.</system-reminder>'
  const { rows, summary } = await session([
    user('1', null, `<pasted_content id="e0">\n${pasted}\n</pasted_content id="e0">\nWhy?`),
    user('2', '1', '<teammate-message teammate_id="tester" color="blue">\nAll green.\n</teammate-message>'),
    user('3', '2', 'Another Claude session sent a message:\nPlease rebase.'),
    user('4', '3', 'Carry on.', { origin: { kind: 'auto-continuation' } }),
    user('5', '4', 'Thanks', { origin: { kind: 'unclassified' } }),
  ])
  const prompts = rows.filter(({ type }) => type === 'user').map(({ blocks }) => blocks[0].text)
  expect(prompts).toEqual([`${pasted}\nWhy?`, 'Thanks'])
  const producers = rows.filter(({ type }) => type === 'injected').map(({ producer }) => producer)
  expect(producers).toEqual(['peer', 'peer', 'auto-continuation'])
  expect((await summary('s')).title).toMatch(/^Error at line 3/)
})

test('the task list is put together from its changes', async () => {
  const changes = [
    ...['Test', 'Drop', 'Ship'].map((subject, index) => ({ task: { id: String(index + 1), subject } })),
    ...[
      ['1', 'in_progress'],
      ['2', 'deleted'],
      ['1', 'completed'],
    ].map(([taskId, to]) => ({ success: true, taskId, statusChange: { to } })),
  ]
  const rows = changes.flatMap((toolUseResult, index) => [
    call(`c${index}`, `r${index - 1}`, `m${index}`, 'TaskUpdate'),
    result(`r${index}`, `c${index}`, { toolUseResult }),
  ])
  expect((await session([user('r-1', null, 'Plan'), ...rows])).plan).toEqual([
    { content: 'Test', status: 'completed' },
    { content: 'Ship', status: 'pending' },
  ])
})

test('the title is the user’s, else the model’s, else the first real prompt', async () => {
  const { path, summary, put } = await session([
    user('1', null, '<command-name>/model</command-name>'),
    user('2', '1', ' Fix\n\u001B it '),
  ])
  const add = async (...rows) => (appendFileSync(path, jsonLines(rows)), summary('s'))
  const generated = { type: 'ai-title', aiTitle: 'Generated' }
  expect(await add()).toEqual({ cwd: '/code', title: 'Fix it' })
  expect(await add(generated, said('3', '2', 'x'.repeat(200_000)))).toMatchObject({ title: 'Generated' })
  expect(await add({ type: 'custom-title', customTitle: 'Mine' }, generated)).toMatchObject({ title: 'Mine' })
  expect(await add({ type: 'custom-title', customTitle: '' })).toMatchObject({ title: 'Generated' })
  expect(
    await add({ type: 'custom-title', customTitle: '[archived] Old' }, { type: 'relocated', relocatedCwd: '/new' }),
  ).toEqual({ cwd: '/new', title: 'Old', archived: true })
  put('projects/-code/idle.jsonl', [{ type: 'mode', mode: 'normal' }])
  expect(await summary('idle')).toBeUndefined()
})

test('a plan mode that was left gives no mode', async () => {
  const exit = { parentUuid: 'u', type: 'attachment', attachment: { type: 'plan_mode_exit' }, uuid: 'x' }
  const { store, file } = await session([user('u', null, 'Plan', { permissionMode: 'plan' }), exit])
  expect(await store.setup(file)).toEqual({})
})

test('a record of a running session counts only while its pid is the process that wrote it', async () => {
  const { put, store, write } = scratchStore('claude')
  const holders = (pid, record) => (
    put(`sessions/${pid}.json`, JSON.stringify({ pid, sessionId: 's', ...record })),
    store.holders()
  )
  expect(await holders(spawnSync('true').pid, { startedAt: Date.now() })).toEqual([])
  expect(await holders(process.pid, { startedAt: Date.now() })).toEqual([{ sessionId: 's', pid: process.pid }])
  expect(await holders(process.pid, { startedAt: Date.now() - 3_600_000 })).toEqual([])
  expect(await holders(process.pid, { startedAt: Date.now(), procStart: '1' })).toEqual([])
  // As it is read between Claude Code's write of a shorter record and its cut.
  put(`sessions/${process.pid}.json`, `{"sessionId":"s","peer":{},"startedAt":${Date.now()}}8890960339}`)
  expect(await store.holders()).toEqual([{ sessionId: 's', pid: process.pid }])
  expect(store.affects(put('sessions/1.json', '{'))).toBe('holders')
  const { sessionId, path } = write({ turns: [exchange('Hello')] })
  expect(store.affects(path)).toEqual({ sessionId })
})
