/** Rows in the shapes that Codex 0.25 to 0.146 write. */
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { exchange, jsonLines, scratchStore } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { Pass } from '../../inspector/pass'

const nameOf = (id) => `sessions/2026/03/01/rollout-2026-03-01T10-00-00-${id}.jsonl`
const header = (id, more?) => ({ type: 'session_meta', payload: { id, cwd: '/garden', ...more } })
const event = (type, payload?) => ({ type: 'event_msg', payload: { type, ...payload } })
const response = (type, payload) => ({ type: 'response_item', payload: { type, ...payload } })
const told = (text) => response('message', { role: 'user', content: [{ type: 'input_text', text }] })
const turn = (message) => [event('user_message', { message }), event('agent_message', { message: `Re ${message}` })]
const called = (name, input, output, call_id = 'call') => [
  response('function_call', { call_id, name, arguments: JSON.stringify(input) }),
  response('function_call_output', { call_id, output }),
]
const scripted = (input, printed, ...events) => [
  response('custom_tool_call', { call_id: 'call', name: 'exec', input }),
  ...events,
  response('custom_tool_call_output', { call_id: 'call', output: printed.map((text) => ({ text })) }),
]
const spent = (last, total) =>
  event('token_count', {
    info: {
      total_token_usage: { total_tokens: total },
      last_token_usage: { input_tokens: last, total_tokens: last },
    },
  })

const patch = '*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** End Patch'
const edit = { kind: 'edit', diffs: [{ path: 'a.txt', oldText: 'old\n', newText: 'new\n' }] }
const bash = (script) => ({ command: ['bash', '-lc', script] })
const exited = (exit_code) => JSON.stringify({ output: 'said', metadata: { exit_code } })
const [completed, failed] = ['completed', 'failed'].map((word) => `Script ${word}\nWall time 0.1 seconds\nOutput:\n`)

async function passOver(home, sessionId, cwd = '/garden') {
  const pass = new Pass({ agent: 'codex', sessionId, cwd }, { HOME: home })
  await pass.advance()
  return pass
}

test.for([
  [
    'a patch that does not fit',
    called('apply_patch', { input: patch }, 'error: Failed to find'),
    [{ ...edit, status: 'failed' }],
  ],
  ['a rejected patch', called('apply_patch', { input: patch }, 'patch rejected by user'), [{ status: 'rejected' }]],
  ['a denied command', called('shell', bash('make'), 'sandbox denied exec error'), [{ status: 'failed' }]],
  [
    'a rejected command',
    called(
      'exec_command',
      { cmd: 'make' },
      'exec_command failed: CreateProcess { message: "Rejected(\\"rejected by user\\")" }',
    ),
    [{ status: 'rejected' }],
  ],
  [
    'a stopped command',
    called('shell', bash('make'), 'Wall time: 1.0 seconds\naborted by user'),
    [{ status: 'cancelled' }],
  ],
  ['an unknown tool', called('nonesuch', {}, 'unsupported call: nonesuch'), [{ status: 'failed' }]],
  [
    'a result in two wrappers',
    called('exec_command', { cmd: 'make' }, `Wall time: 0.0 seconds\nOutput:\n${exited(2)}`),
    [{ status: 'failed', exitCode: 2, output: 'said' }],
  ],
  [
    'a command that fails after its first result',
    [
      ...called('exec_command', { cmd: 'make' }, 'Chunk ID: 1\nProcess running with session ID 7\nOutput:\n'),
      ...called('write_stdin', { session_id: 7 }, 'Chunk ID: 2\nProcess running with session ID 7\nOutput:\n', 'poll'),
      ...called('write_stdin', { session_id: 7 }, 'Chunk ID: 3\nProcess exited with code 2\nOutput:\n', 'last'),
    ],
    [{ command: 'make', status: 'failed', exitCode: 2 }, { status: 'completed' }, { status: 'failed' }],
  ],
  [
    'a patch in a heredoc',
    called('shell', bash(`apply_patch << 'P'\n${patch}\nP`), exited(0)),
    [{ ...edit, status: 'completed' }],
  ],
  [
    'a patch in another folder',
    called('shell', { ...bash(`cd "b c" && applypatch <<P\n${patch}\nP\n`), workdir: '/a' }, exited(0)),
    [{ paths: ['/a/b c/a.txt'] }],
  ],
  [
    'a patch among commands',
    called('shell', bash(`apply_patch <<P\n${patch}\nP\nrm a`), exited(0)),
    [{ kind: 'execute' }],
  ],
  [
    'a rename',
    called('shell', { command: ['apply_patch', patch.replace('@@', '*** Move to: b.txt\n@@')] }, exited(0)),
    [{ paths: ['a.txt', 'b.txt'], diffs: [{ path: 'b.txt' }] }],
  ],
  [
    'a command in a script',
    scripted('text(await tools.exec_command({cmd:"grep \\"a\\" b"}))', [
      completed,
      '{"chunk_id":"1","exit_code":1,"output":"no"}',
    ]),
    [{ command: 'grep "a" b', status: 'failed', exitCode: 1, output: 'no' }],
  ],
  [
    'a patch in a script',
    scripted(
      `const patch = ${JSON.stringify(patch)}; await tools.apply_patch(patch)`,
      [completed, '{}'],
      event('patch_apply_end', { call_id: 'exec-1', changes: { '/a.txt': { type: 'add', content: '' } } }),
    ),
    [{ id: 'exec-1', kind: 'edit', status: 'completed' }],
  ],
  [
    'a failed patch in a script',
    scripted(`await tools.apply_patch(${JSON.stringify(patch)})`, [failed, 'Script error:\nNo such line']),
    [{ ...edit, status: 'failed', output: 'No such line' }],
  ],
  [
    'a search in a script',
    scripted(
      'tools.web__run({search_query:[{q:"leeks"}]})',
      [completed],
      event('web_search_end', { call_id: 'exec-1', query: 'leeks' }),
    ),
    [{ kind: 'fetch', title: 'leeks' }],
  ],
  ['a script without calls', scripted('text(1 + 1)', [completed, '2']), [{ command: 'text(1 + 1)', output: '2' }]],
  [
    'a subagent',
    called('spawn_agent', { message: 'Count them.' }, '{"agent_id":"child"}'),
    [{ kind: 'subagent', title: 'Count them.', childSessionId: 'child', status: 'completed' }],
  ],
  [
    'a command of the user’s',
    [
      told(
        '<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 0\nDuration: 0.1 seconds\nOutput:\na\n</result>\n</user_shell_command>',
      ),
    ],
    [{ command: 'ls', status: 'completed', output: 'a' }],
  ],
] as const)('%s reads the same whole, paged and followed', async ([, rows, calls]) => {
  const { put, read, store } = scratchStore('codex')
  const path = put(nameOf('s'), [header('s')])
  const file = await store.locate('s')
  let { end } = await store.page(file)
  const followed = []
  for (const row of rows) {
    appendFileSync(path, jsonLines([row]))
    const appended = await store.after(file, end)
    followed.push(...appended.items)
    end = appended.end
  }
  const whole = (await read('s')).rows
  expect(whole).toMatchObject(calls)
  expect([(await read('s', 1)).rows, foldRows(followed)]).toEqual([whole, whole])
})

test('the oldest logs, which have the model’s rows alone, are listed and read', async () => {
  const { put, read, summary } = scratchStore('codex')
  const rows = [
    told('<environment_context>\n  <cwd>/garden</cwd>\n</environment_context>'),
    told('<b>Plan</b> the beds'),
    response('reasoning', { summary: [{ text: 'Hm.' }] }),
    ...called('shell', bash('ls'), exited(0)),
    response('message', { role: 'assistant', content: [{ text: 'Beans go north.' }] }),
  ]
  put(nameOf('s'), [{ id: 's', instructions: null }, { record_type: 'state' }, ...rows.map(({ payload }) => payload)])
  expect(await summary('s')).toEqual({ cwd: '/garden', title: '<b>Plan</b> the beds' })
  expect(outline((await read('s', 1)).rows)).toEqual([
    '> <b>Plan</b> the beds',
    '(thinks)',
    '[shell completed]',
    'Beans go north.',
  ])
  put(nameOf('empty'), '')
  expect(await summary('empty')).toBeUndefined()
})

test('undone turns open from where they were, also those within them, and their tokens count', async () => {
  const { home, put, read, store } = scratchStore('codex')
  const undo = event('thread_rolled_back', { num_turns: 1 })
  const path = put(nameOf('s'), [
    header('s'),
    ...turn('A'),
    ...turn('B'),
    spent(5, 5),
    ...turn('C'),
    undo,
    undo,
    ...turn('D'),
  ])
  async function tree(id) {
    const { rows } = await read(id, 1)
    return Promise.all(rows.map((row) => (row.childSessionId ? tree(row.childSessionId) : outline([row])[0])))
  }
  expect(await tree('s')).toEqual([
    '> A',
    'Re A',
    '! logs.rolledBack',
    ['> B', 'Re B', '! logs.rolledBack', ['> C', 'Re C']],
    '> D',
    'Re D',
  ])
  expect(await store.itemsAt(await store.locate('s'), [readFileSync(path).indexOf('Re C')])).toBeUndefined()
  expect((await passOver(home, 's')).ledger.cost().totals.input).toBe(5)
})

test('a copy of the parent is not counted again, and is left out of a subagent’s turns', async () => {
  const { home, put, read } = scratchStore('codex')
  const timed = (time) => `0000000${time}-0000-7000-8000-000000000000`
  const started = (time) => event('task_started', { turn_id: timed(time) })
  const parent = [header('parent'), ...turn('A'), spent(1000, 1000)]
  const own = [...turn('B'), spent(1000, 1000), spent(500, 1500)]
  const fork = { forked_from_id: 'parent' }
  put(nameOf('parent'), [...parent, spent(7, 1007)])
  put(nameOf('untimed'), [header('untimed', fork), ...parent, ...own])
  put(nameOf('unused'), [header('unused', fork), ...parent])
  put(nameOf(timed(2)), [header(timed(2), { forked_from_id: 'gone' }), started(1), ...parent, started(3), ...own])
  const subagent = { ...fork, parent_thread_id: 'parent' }
  put(nameOf(timed(4)), [header(timed(4), subagent), started(1), ...parent, started(5), ...own])
  const numbered = [header('numbered', { ...subagent, subagent_history_start_ordinal: 5 }), ...parent, ...own]
  put(
    nameOf('numbered'),
    numbered.map((row, ordinal) => ({ ordinal, ...row })),
  )
  const inputs = []
  for (const id of ['untimed', 'unused', timed(2), timed(4), 'numbered']) {
    inputs.push((await passOver(home, id)).ledger.cost().totals.input)
  }
  expect(inputs).toEqual([500, 0, 500, 500, 500])
  for (const id of [timed(4), 'numbered']) expect(outline((await read(id)).rows)).toEqual(['> B', 'Re B'])
})

test.for([
  ['<user_instructions>\n\nMine.\n\n--- project-doc ---\n\nShort.\n\n\n</user_instructions>', ['Mine.', 'Short.']],
  [
    '# AGENTS.md instructions for CWD\n\n<INSTRUCTIONS>\nShort.\n\n\n## Skills\nA skill is a set of\n</INSTRUCTIONS>',
    ['Short.'],
  ],
  ['# AGENTS.md instructions for CWD\n\n<INSTRUCTIONS>\nMine.\n</INSTRUCTIONS>', ['Mine.']],
] as const)('instructions are traced from the message %j', async ([message, texts]) => {
  const { home, put } = scratchStore('codex')
  const cwd = join(home, 'project')
  mkdirSync(cwd)
  const paths = { 'Mine.': put('AGENTS.md', 'Mine.\n'), 'Short.': join(cwd, 'AGENTS.md') }
  writeFileSync(paths['Short.'], 'Short.\n')
  put(nameOf('s'), [header('s'), told(message.replace('CWD', cwd)), ...turn('A')])
  expect(await (await passOver(home, 's', cwd)).instructions()).toMatchObject({
    status: 'observed',
    files: texts.map((text) => ({ path: paths[text], text, disk: 'unchanged' })),
  })
})

test.for([
  event('user_message', {
    message: '<codex_delegation><source_thread_id>x</source_thread_id><input>Sow</input></codex_delegation>',
  }),
  response('function_call_output', { output: '<codex_delegation>\n<input>Sow</input>\n</codex_delegation>' }),
  event('thread_goal_updated', { goal: { objective: 'Sow' } }),
])('a session that starts with $payload.type has its own words for a title', async (row) => {
  const { put, write, summary } = scratchStore('codex')
  const parent = write({ title: 'The parent’s', turns: [exchange('Hello')] })
  put(nameOf('s'), [header('s', { forked_from_id: parent.sessionId }), row])
  expect(await summary('s')).toMatchObject({ title: 'Sow' })
})
