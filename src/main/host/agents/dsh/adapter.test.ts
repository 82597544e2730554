/** Rejoin's live sessions against the stand-in dsh, which loads the real tap. */
import { spawnSync } from 'node:child_process'
import { readdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { line, refusal, soon, startLiveSessions } from '../../../../../e2e/support/live-sessions'
import { headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { takeLock } from '../../../../../e2e/support/dsh/session'
import { gate } from '../../../../../e2e/support/model'
import { foldRows } from '../../../../shared/fold'
import { explain } from './errors'

const visible = (rows) => rows.filter((row) => row.type !== 'injected' && row.text !== '').map(line)

function lastTurn(chat) {
  const lines = visible(chat.rows())
  return lines.slice(lines.findLastIndex((text) => text.startsWith('user: ')) + 1)
}

async function turn(chat, text?: string) {
  if (text) await chat.send(text)
  await chat.reaches('idle')
  return lastTurn(chat)
}

test('streams tokens, asks, edits, delegates, retries and stops, and the log then tells the same', async () => {
  const [streaming, stopped] = [gate(), gate()]
  let attempts = 0
  const rig = await startLiveSessions({
    scenes: [
      { when: 'Hello', steps: [{ think: 'A greeting.', text: ['Hello ', streaming.opened, 'there.'] }] },
      { when: 'Build', steps: [{ shell: 'echo made', approval: true }, { text: 'Built.' }] },
      {
        when: 'Fix',
        steps: [{ edit: 'a.txt', from: 'helo', to: 'hello' }, { plan: [{ content: 'Test', status: 'pending' }] }],
      },
      { when: 'Delegate', steps: [{ subagent: 'Count them', title: 'Count' }] },
      {
        when: 'Flaky',
        steps: () => [attempts++ ? { text: 'Recovered.' } : { error: { status: 503, message: 'Busy' } }],
      },
      { when: 'Fail', steps: [{ error: { status: 400, message: 'Scripted failure' } }] },
      { when: 'Hold', steps: [{ text: ['Half ', stopped.opened] }] },
    ],
  })
  const path = rig.box.write('project/a.txt', 'helo\n')
  const chat = await rig.prepare('dsh')
  expect((await rig.library.list({})).upserts).toEqual([])
  await soon(() => chat.option('mode')?.value).toBe('workspace-write')

  await chat.send('Hello')
  await soon(() => lastTurn(chat)).toEqual(['thought: A greeting.', 'message: Hello '])
  streaming.open()
  expect(await turn(chat)).toEqual(['thought: A greeting.', 'message: Hello there.', '(completed)'])

  await chat.send('Build')
  expect((await chat.answer('allow_once')).call).toMatchObject({ kind: 'execute', command: 'echo made' })
  expect(await turn(chat)).toEqual(['execute completed: echo made', 'message: Built.', '(completed)'])
  await chat.send('Build again')
  await chat.answer('reject_once')
  expect(await turn(chat)).toContain('execute rejected: echo made')

  await turn(chat, 'Fix')
  expect(chat.rows().find((row) => row.diffs).diffs).toEqual([{ path, oldText: 'helo', newText: 'hello' }])
  expect(rig.liveSessions.record(chat.ref).items.at(-2).event.entries).toEqual([{ content: 'Test', status: 'pending' }])

  await turn(chat, 'Delegate')
  const { childSessionId } = chat.rows().find((row) => row.kind === 'subagent')
  const child = await rig.library.page({ machine: '.', agent: 'dsh', sessionId: childSessionId })
  expect(visible(foldRows(child.items))).toContain('message: You said: Count them')

  expect(await turn(chat, 'Flaky')).toEqual(['notice: Busy', 'notice: undefined', 'message: Recovered.', '(completed)'])
  await turn(chat, 'Fail')
  expect(chat.rows().at(-1).problem).toMatchObject({ key: 'dsh.turnFailed', detail: 'Scripted failure' })

  await chat.send('Hold')
  await soon(() => lastTurn(chat)).toEqual(['message: Half '])
  await chat.call('chat.stop')
  expect(await turn(chat)).toEqual(['message: Half ', '(cancelled)'])

  const live = visible(chat.rows())
  await chat.call('chat.disconnect')
  expect(visible(foldRows((await rig.library.page(chat.ref)).items))).toEqual(live)
  await turn(chat, 'Again')
  expect(visible(chat.rows())).toEqual(['user: Again', 'message: You said: Again', '(completed)'])
})

test('without the tap, a reply arrives a step at a time', async () => {
  const rig = await startLiveSessions()
  rig.box.env.DSH_STAND_IN_PLUGINS = 'off'
  const chat = await rig.prepare('dsh')
  expect(await turn(chat, 'Hi')).toEqual(['message: You said: Hi', '(completed)'])
  expect(chat.rows().filter(({ id }) => id.startsWith('attempt'))).toEqual([])
})

test('refuses an old dsh, by prerelease order', async () => {
  const rig = await startLiveSessions()
  const problemWith = async (version: string) => {
    rig.box.env.DSH_STAND_IN_VERSION = version
    return (await rig.call('agents.status', { agent: 'dsh' })).problem?.key
  }
  for (const version of ['0.2.0-rc.10', '0.2.1-alpha.1']) expect(await problemWith(version)).toBeUndefined()
  expect(await problemWith('command not found')).toBe('dsh.noVersion')
  for (const version of ['0.1.7-rc.2', '0.2.0-rc.1']) expect(await problemWith(version)).toBe('dsh.tooOld')
  expect((await refusal(rig.prepare('dsh'))).values.upgrade).toBe('npm install -g @deepseek-ai/dsh@latest')
})

test('an older log is migrated by resuming it, and each refusal to resume has its sentence', async () => {
  const rig = await startLiveSessions()
  const add = (id: string, fields = {}, provider = 'deepseek-official') => {
    const rows = new RowMaker()
    rows.route = { ...rows.route, provider }
    const header = headerOf({ id, cwd: rig.box.project, ...fields })
    return dirname(writeLog(join(rig.box.home, '.dsh'), header, [rows.exchange('Long ago', 'Indeed.')]))
  }
  const session = (sessionId: string) => rig.session({ machine: '.', agent: 'dsh', sessionId })
  const refused = async (id: string) => (await refusal(session(id).send('Hi'))).key

  const old = add('old', { version: 3 })
  await turn(session('old'), 'Now')
  const history = ['user: Long ago', 'message: Indeed.', '(completed)']
  const { position, items } = rig.liveSessions.record(session('old').ref)
  const shown = foldRows([...(await rig.library.page(session('old').ref, position)).items, ...items])
  expect(visible(shown)).toEqual([...history, 'user: Now', 'message: You said: Now', '(completed)'])
  expect(readdirSync(old).sort()).toEqual(['session.lock', 'session.v3.jsonl.zstd', 'session.v4.jsonl.zstd'])

  add('fork', { parentSession: 'old', isSeeded: true })
  add('orphan', {}, 'acme')
  const busy = add('busy')
  const release = await takeLock(busy, 'busy')
  expect([await refused('fork'), await refused('orphan')]).toEqual(['dsh.notResumable', 'dsh.providerGone'])
  expect(await refused('busy')).toMatch(/held/)
  await release()
  renameSync(add('misplaced'), join(dirname(busy), 'elsewhere'))
  expect(await refused('busy')).toBe('dsh.storeDamaged')
})

test.each([
  ['session is already active: x', 'dsh.alreadyOpen'],
  ['session cwd does not match: /a', 'dsh.otherFolder'],
  ['a prompt is already in flight for this session', 'dsh.busy'],
  ['session "x" is already owned by an active write handle', 'dsh.held'],
  ['turn failed: pi-ai provider "p" has no configured model "m"', 'dsh.modelGone'],
  ['turn failed: llm-deepseek: no API key for provider route "deepseek-official"', 'dsh.noKey'],
  ['duplicate JSONL session id "x"', 'dsh.storeDamaged'],
  ['something new', undefined],
])('words “%s”', (text, key) => {
  expect(explain({ text })?.key).toBe(key)
})

test.each(['pipe', 'ignore', 'ipc'] as const)(
  'the tap neither throws, prints nor lingers (descriptor 3: %s)',
  (third) => {
    const plugin = join(import.meta.dirname, '../../../../../resources/dsh-tap.mjs')
    const script = `
    const { apply } = await import(${JSON.stringify(pathToFileURL(plugin))})
    const session = { id: 's' }
    const good = { agent: { session }, frame: { type: 'chunk', attemptId: 'a', chunk: { type: 'text-delta', text: 'Hi' } } }
    apply(undefined)
    apply({ on: (_, listener) => [undefined, {}, { agent: { session }, frame: { type: 'end' } }, good].map(listener) })`
    const { status, output } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      env: {},
      stdio: ['ignore', 'pipe', 'pipe', third === 'ipc' ? 'pipe' : third],
      ...(third === 'ipc' && { env: { NODE_CHANNEL_FD: '3' } }),
      encoding: 'utf8',
    })
    const sent = third === 'pipe' ? '{"sessionId":"s","type":"message","attemptId":"a","text":"Hi"}\n' : ''
    expect([status, output[1], output[2], output[3] ?? '']).toEqual([0, '', '', sent])
  },
)
