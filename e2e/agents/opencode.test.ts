/** The real OpenCode, over ACP and in a terminal. With RECORD=1 the first test also makes the reader's recording anew. */
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { foldRows } from '../../src/shared/fold.ts'
import { localRef } from '../../src/shared/session.ts'
import { line, refusal, soon, startLiveSessions } from '../support/live-sessions.ts'
import { gate } from '../support/model.ts'
import { processesIn } from '../support/processes.ts'
import { startTerminal } from '../support/terminal.ts'
import { record } from './opencode-recording.ts'

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
const never = new Promise(() => {})

const scenes = [
  { when: '[User]: Tidy up', steps: [{ think: 'Sum it up.', text: 'The tide was renamed.' }] },
  {
    when: 'Tidy up',
    steps: [
      { think: 'First the plan.', text: 'Planning.', plan: [{ content: 'Rename it', status: 'in_progress' }] },
      { edit: 'src/tide.ts', from: 'const low = 1', to: 'const ebb = 1' },
      { write: 'notes.md', content: 'Renamed.\n' },
      { shell: 'echo checked; exit 3' },
      { text: 'All tidy.' },
    ],
  },
  { when: 'Delegate', steps: [{ subagent: 'Count the files', title: 'Counting' }, { text: 'It counted.' }] },
  { when: 'Count the files', steps: [{ text: 'Let me see.', pace: 100, shell: 'ls | wc -l' }, { text: 'Three.' }] },
  { when: 'Remove', steps: [{ shell: 'rm notes.md' }] },
  { when: 'Fail', steps: [{ error: { status: 400, message: 'No such model' } }] },
  { when: 'Ramble', steps: [{ text: ['On and ', never] }] },
]

async function storedRows({ library }, ref) {
  const items = []
  for (let page = await library.page(ref); ; page = await library.page(ref, page.before)) {
    items.unshift(...page.items)
    if (!page.before) return foldRows(items)
  }
}

/** Without what only one side can know. A call that was asked about starts once it is allowed, which is not stored. */
function comparable(rows) {
  return rows
    .filter((row) => !row.parent && row.type !== 'injected' && row.type !== 'notice')
    .map((row) => (row.type === 'tool_call' ? { ...row, at: 0, approval: 0, startedAt: 0 } : line(row)))
}

test('a chat shows what the store then has, and is forked and resumed as it was left', async () => {
  const rig = await startLiveSessions({ scenes, cached: ['opencode'] })
  rig.box.write('project/src/tide.ts', 'const low = 1\nconst high = 2\n')
  rig.box.write('project/src/AGENTS.md', 'Name things after the sea.\n')
  const chat = await rig.prepare('opencode')
  expect(await statusesOfPorts(rig.box.root)).toEqual([401])

  await chat.send('Tidy up')
  const asked = []
  for (let count = 0; count < 3; count++) asked.push((await chat.answer('allow_once')).call)
  expect(asked).toMatchObject([
    {
      kind: 'edit',
      diffs: [{ oldText: 'const low = 1\nconst high = 2\n', newText: 'const ebb = 1\nconst high = 2\n' }],
    },
    { kind: 'edit', diffs: [{ newText: 'Renamed.\n' }] },
    { command: 'echo checked; exit 3' },
  ])
  expect(asked.map(({ input }) => input)).toEqual([undefined, undefined, undefined])
  expect(await chat.finish()).toEqual([
    'thought: First the plan.',
    'message: Planning.',
    'plan completed: Rename it',
    'read completed: tide.ts',
    'edit completed: tide.ts',
    'edit completed: notes.md',
    'execute failed: echo checked; exit 3',
    'message: All tidy.',
    '(completed)',
  ])

  await chat.send('Delegate')
  expect(await chat.answer('allow_once')).toMatchObject({ subagent: 'Counting', call: { command: 'ls | wc -l' } })
  expect(await chat.finish()).toEqual(expect.arrayContaining(['subagent completed: Counting', '  message: Three.']))

  const blocks = [
    { type: 'text', text: 'Look at these' },
    { type: 'image', mimeType: 'image/png', data: pixel },
    { type: 'file', name: 'notes.md', uri: `file://${rig.box.project}/notes.md` },
  ]
  await chat.call('chat.send', { blocks })
  await chat.finish()
  await chat.send('Remove the notes')
  await chat.answer('reject_once')
  expect(await chat.finish()).toEqual(['execute rejected: rm notes.md', '(completed)'])
  expect(await chat.turn('Fail')).toEqual(['(failed)'])
  await chat.send('Ramble')
  await soon(chat.lines).toContain('message: On and ')
  await chat.call('chat.stop')
  expect(await chat.finish()).toEqual(['message: On and ', '(cancelled)'])
  expect(await chat.turn('/compact')).toEqual(['compaction: completed', 'thought: Sum it up.', '(completed)'])
  await chat.call('chat.setOption', { id: 'mode', value: 'plan' })
  await chat.call('chat.setOption', { id: 'model', value: 'scripted/other' })
  await chat.turn('Think it over')

  const stored = await storedRows(rig, chat.ref)
  expect(comparable(chat.rows())).toEqual(comparable(stored))
  expect(chat.returned()).toEqual([])
  await chat.turn('/share')
  expect(chat.rows().at(-2).sentence.key).toBe('opencode.unknownCommand')

  const fork = rig.session(await chat.call('chat.fork'))
  expect([fork.lines(), fork.option('mode').value]).toEqual([[], 'plan'])
  expect((await storedRows(rig, fork.ref)).map(line)).toEqual(stored.map(line))
  expect(await fork.turn('And now')).toEqual([expect.stringContaining('You said'), '(completed)'])
  await Promise.all([chat, fork].map((each) => each.call('chat.disconnect')))
  expect(await rig.library.setup(chat.ref)).toEqual({ mode: 'plan', model: 'scripted/other' })
  if (process.env.RECORD) await record(rig.box, chat.ref.sessionId)
})

test('a terminal’s session is followed, shows its state, and is not written to until it is let go', async () => {
  const thinking = gate()
  const steps = [{ text: ['Building.', thinking.opened], shell: 'touch built' }, { text: 'Built.' }]
  const rig = await startLiveSessions({ scenes: [{ when: 'Build', steps }], cached: ['opencode'] })
  let presences = []
  rig.library.watchPresences((now) => (presences = now))
  rig.library.watch(() => {})
  const terminal = await startTerminal(rig.box, ['opencode'])
  onTestFinished(terminal.close)
  await terminal.shows('Ask anything')
  await terminal.send('Build it')
  const pid = Number(await terminal.tmux('display', '-p', '#{pane_pid}'))
  const program = { kind: 'terminal', within: 'tmux', process: { pid }, isExclusive: true }
  await soon(() => presences).toMatchObject([{ status: 'working', program }])

  const chat = rig.session(localRef('opencode', presences[0].sessionId))
  const { items, end } = await rig.library.page(chat.ref)
  rig.library.follow(chat.ref, end, (news) => items.push(...(news === 'stale' ? [] : news)))
  thinking.open()
  await soon(() => presences).toMatchObject([{ status: 'waiting', call: { command: 'touch built' } }])
  await terminal.shows('Permission required')
  await terminal.press('Enter')
  await soon(() => presences).toMatchObject([{ status: 'idle', outcome: 'completed', words: 'Built.' }])
  expect(existsSync(join(rig.box.project, 'built'))).toBe(true)
  expect(await refusal(chat.call('chat.connect'))).toMatchObject({ key: 'chat.held' })

  await terminal.press('!')
  await terminal.send('echo mine')
  const built = [
    'user: Build it',
    'message: Building.',
    'execute completed: touch built',
    'message: Built.',
    '(completed)',
  ]
  await soon(() => foldRows(items).map(line)).toEqual([
    ...built,
    'user: !echo mine',
    'execute completed: echo mine',
    '(completed)',
  ])
  await terminal.until((screen) => !screen.includes('esc interrupt'))
  await terminal.press('C-x', 'u')
  await soon(async () => (await storedRows(rig, chat.ref)).at(-1).sentence).toEqual({
    key: 'logs.rolledBack',
    values: { count: 1 },
  })

  // As Take over does.
  process.kill(pid, 'SIGTERM')
  await soon(() => presences).toEqual([])
  expect(await terminal.tmux('display', '-p', '#{alternate_on}')).toBe('0\n')
  expect(await chat.turn('Go on')).toEqual(['message: You said: Go on', '(completed)'])
  expect((await storedRows(rig, chat.ref)).map(line)).toEqual([
    ...built,
    'user: Go on',
    'message: You said: Go on',
    '(completed)',
  ])
  expect(JSON.stringify(rig.model.requests.at(-1).body)).not.toContain('echo mine')
})

/** What each port that the sandbox's processes listen on answers to a stranger. */
function statusesOfPorts(root: string): Promise<number[]> {
  const files = processesIn(root)
    .map((entry) => Number.parseInt(entry))
    .flatMap((pid) =>
      readdirSync(`/proc/${pid}/fd`).map(
        (name) => existsSync(`/proc/${pid}/fd/${name}`) && readlinkSync(`/proc/${pid}/fd/${name}`),
      ),
    )
  const listening = readFileSync('/proc/net/tcp', 'latin1').matchAll(/ 0100007F:(\w{4}) \S+ 0A (?:\S+ +){5}(\d+)/g)
  const ports = [...listening].filter(([, , inode]) => files.includes(`socket:[${inode}]`))
  return Promise.all(
    ports.map(async ([, port]) => (await fetch(`http://127.0.0.1:${parseInt(port, 16)}/session`)).status),
  )
}
