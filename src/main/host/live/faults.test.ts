/** Agents that misbehave or can do little. Every test also ends by checking that no process is left. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { expect, onTestFinished, test } from 'vitest'
import { processesIn, refusal, soon, startLiveSessions, texts, wayward } from '../../../../e2e/support/live-sessions'
import { lower } from '../../../../e2e/support/lowered'
import { limits } from '../limits'

async function start(...flags) {
  const rig = await startLiveSessions({ settings: wayward(...flags) })
  return { ...rig, chat: await rig.prepare('wayward') }
}

test('a crash shows its last words, keeps the queue and the mode, and leaves no stubborn child', async () => {
  lower(limits, { terminate: 200, release: 200 })
  const { chat, box } = await start('stubborn')
  await chat.turn('hello')
  await Promise.all([chat.send('die'), chat.send('waiting')])
  await chat.reaches('failed')
  expect(chat.state().phase.problem).toEqual({
    key: 'chat.exited',
    values: { agent: 'Wayward', cause: 'SIGKILL' },
    detail: 'fatal: out of cheese with [hidden]',
    remedies: ['reconnect'],
  })
  expect(chat.lines().slice(-2)).toEqual(['message: About to', '(failed)'])
  expect(chat.held('paused')).toEqual(['waiting'])
  expect(processesIn(box.root)).toEqual([])

  await chat.call('chat.connect')
  expect(chat.lines()).toEqual(['user: hello', 'message: Echo: hello', 'user: die', 'message: Echo: die'])
  expect([chat.option('mode').value, ...chat.held('paused')]).toEqual(['yolo', 'waiting'])
})

test('an agent’s first process has set up its store before a second one starts', async () => {
  const rig = await startLiveSessions({ settings: wayward('sets-up') })
  const [status] = await Promise.all([rig.call('agents.status', { agent: 'wayward' }), rig.prepare('wayward')])
  expect(status.problem).toBeUndefined()
  expect(readFileSync(join(rig.box.home, 'pids'), 'utf8').trim().split('\n')).toHaveLength(2)
})

test('an adapter that is missing, crashes or hangs at the start is named as the cause', async () => {
  lower(limits, { terminate: 200 })
  const rig = await startLiveSessions({ settings: wayward('crash') })
  expect(await refusal(rig.prepare('wayward'))).toMatchObject({
    key: 'chat.exited',
    detail: expect.stringContaining('No configuration found'),
  })
  rig.settings.customAgents[0].command = 'no-such-program'
  expect(await refusal(rig.prepare('wayward'))).toMatchObject({ key: 'chat.missing', remedies: ['settings'] })
  rig.settings.customAgents[0].command = rig.box.write('not a program', '')
  expect(await refusal(rig.prepare('wayward'))).toMatchObject({ key: 'chat.cannotStart' })

  Object.assign(rig.settings, wayward('hang', 'stubborn'))
  lower(limits, { handshake: 700 })
  expect(await refusal(rig.prepare('wayward'))).toMatchObject({ key: 'chat.silent' })
  expect([rig.liveSessions.states(), processesIn(rig.box.root)]).toEqual([[], []])
})

test('Stop gives up on a resume that hangs, and nothing is sent', async () => {
  const { chat, settings, box } = await start()
  await chat.turn('hello')
  await chat.call('chat.disconnect')
  Object.assign(settings, wayward('hang'))
  const sends = [refusal(chat.send('one')), refusal(chat.send('two'))]
  await soon(() => processesIn(box.root).length).toBe(1)
  await chat.call('chat.stop')
  expect(await Promise.all(sends)).toEqual([{ key: 'chat.stopped' }, { key: 'chat.stopped' }])
  expect([chat.state(), processesIn(box.root)]).toEqual([undefined, []])
})

test('noise does no harm and is logged within bounds, and an over-long line costs only its own text', async () => {
  const { chat, call } = await start()
  expect(await chat.turn('babble')).toEqual(['message: Echo: babble', '(completed)'])
  expect(await call('agents.traffic')).toContainEqual(
    expect.objectContaining({ direction: 'received', text: 'Welcome!' }),
  )
  expect(await chat.turn('flood')).toEqual(['message: Echo: flood', '(completed)'])

  expect(await chat.turn('overflow')).toEqual(['message: [… 35 MB …]Echo: overflow', '(completed)'])
  const traffic = await call('agents.traffic')
  expect(traffic.length).toBeLessThanOrEqual(limits.trafficLines)
  expect(Math.max(...traffic.map(({ text }) => text.length))).toBeLessThanOrEqual(limits.trafficLineLength)
})

test('an ignored Stop becomes overdue, can be forced, and the session resumes', async () => {
  lower(limits, { stop: 50 })
  const { chat } = await start()
  await chat.send('ask blindly')
  expect((await chat.request()).call).toMatchObject({ id: 'unheard-of', title: 'Launch', command: 'launch --all' })
  await chat.call('chat.stop')
  await soon(() => chat.state()).toMatchObject({ phase: { kind: 'stopping', overdue: true }, requests: [] })
  await chat.call('chat.force')
  await chat.reaches('failed')
  expect(chat.lines().at(-1)).toBe('(cancelled)')
  expect(await chat.turn('hello')).toEqual(['message: Echo: hello', '(completed)'])
})

test('a queue is handed back on Disconnect, even when the next message is already on its way', async () => {
  lower(limits, { release: 100 })
  const { chat } = await start()
  await chat.send('ignore')
  await soon(() => chat.held('sent')).toEqual([])
  await chat.send('waiting')
  await Promise.all([chat.call('chat.disconnect'), chat.send('next')])
  expect(texts(chat.returned())).toEqual(['waiting'])
  expect(await chat.finish()).toEqual(['message: Echo: next', '(completed)'])
  expect(chat.option('mode').value).toBe('yolo')
})

test('an unknown mode gives way to the strictest, and nothing is sent if that fails', async () => {
  const { settings, box, host, session } = await startLiveSessions({ settings: wayward('stuck-mode') })
  const chat = session({ machine: '.', agent: 'wayward', sessionId: 'earlier' })
  box.write('earlier', 'hello\n')
  host.find = async (ref) => (ref.sessionId === 'earlier' ? { ...ref, cwd: box.project } : undefined)
  expect(await refusal(chat.send('risky'))).toMatchObject({ key: 'chat.modeNotSet', detail: 'The mode is stuck' })
  expect([readFileSync(join(box.home, chat.ref.sessionId), 'utf8'), processesIn(box.root)]).toEqual(['hello\n', []])

  Object.assign(settings, wayward())
  await chat.turn('safe')
  expect(chat.option('mode').value).toBe('ask')
  const stranger = session({ machine: '.', agent: 'wayward', sessionId: 'unknown' })
  expect(await refusal(stranger.send('hello'))).toMatchObject({ key: 'chat.sessionGone' })
})

test('what an agent cannot do is refused by name', async () => {
  const { chat, liveSessions } = await start()
  await chat.turn('hello')
  const blocks = [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }]
  const calls = {
    noImages: () => chat.call('chat.send', { blocks }),
    cannotList: () => liveSessions.list('wayward'),
    cannotRead: () => liveSessions.read(chat.ref),
    cannotRename: () => chat.call('chat.rename', { title: 'New' }),
    cannotFork: () => chat.call('chat.fork'),
    noResumeCommand: () => chat.call('chat.handOver'),
  }
  for (const [key, call] of Object.entries(calls)) expect(await refusal(call())).toMatchObject({ key: `chat.${key}` })
  expect(chat.state().phase.kind).toBe('idle')
})

test('a list is read past empty pages, odd rows and a cursor that comes round again', async () => {
  const { liveSessions } = await startLiveSessions({ settings: wayward('odd-list') })
  expect(await liveSessions.list('wayward')).toEqual([
    { machine: '.', agent: 'wayward', sessionId: 'a', cwd: '/a', title: 'Two lines', updatedAt: 0 },
    { machine: '.', agent: 'wayward', sessionId: 'b', cwd: '', updatedAt: Date.UTC(2027, 0) },
  ])
})

test('a signed-out agent gives the prompt back, and takes it after its own sign-in', async () => {
  const { chat, call } = await start('signed-out')
  await chat.turn('hello')
  expect(chat.returned()).toMatchObject([{ problem: { key: 'chat.signedOut', remedies: ['sign-in'] } }])
  expect(chat.lines()).toEqual([])
  const { signInMethods } = await call('agents.status', { agent: 'wayward' })
  expect(signInMethods).toMatchObject([{ id: 'login', command: expect.stringMatching(/signed-out log-in$/) }])
  await call('agents.signIn', { agent: 'wayward', method: 'login' })
  expect(await chat.turn('hello')).toEqual(['message: Echo: hello', '(completed)'])
})

test('idle sessions are released, and past the cap the longest idle goes, but never a busy one', async () => {
  lower(limits, { connectedSessions: 3, release: 200 })
  const { chat: busy, prepare, settings, liveSessions } = await start()
  await busy.send('ignore')
  const open = async (text) => {
    const chat = await prepare('wayward')
    await (text === 'ignore' ? chat.send(text) : chat.turn(text))
    return chat
  }
  const [older, newer, newest] = [await open('a'), await open('b'), await open('ignore')]
  expect([busy, older, newer, newest].map((chat) => chat.state()?.phase.kind)).toEqual([
    'working',
    undefined,
    'idle',
    'working',
  ])

  settings.idleMinutes = 0.001
  await newer.send('c')
  await soon(() => newer.state()).toBeUndefined()
  expect(liveSessions.states()).toHaveLength(2)
  await older.send('ignore')
  expect(await refusal(newer.send('d'))).toMatchObject({ key: 'chat.tooMany' })
})

test.skipIf(process.platform !== 'linux')('nothing outlives a Rejoin that is killed', async () => {
  const { box } = await startLiveSessions()
  const entry = box.write(
    'app.js',
    `import { createLiveSessions } from ${JSON.stringify(join(import.meta.dirname, 'create.ts'))}
    const settings = () => (${JSON.stringify({ ...wayward('stubborn'), commands: {}, idleMinutes: 10 })})
    const liveSessions = createLiveSessions({ settings, trusted: { get: () => [{ agent: 'wayward', folder: process.cwd() }] }, installedAdapter() {}, environment: async () => process.env })
    await liveSessions.handlers['chat.prepare']({ agent: 'wayward', cwd: process.cwd() })
    console.log('ready')`,
  )
  const outDir = join(box.root, 'out')
  const output = { entryFileNames: 'app.mjs', chunkFileNames: '[name].mjs' }
  await build({
    configFile: false,
    logLevel: 'silent',
    ssr: { noExternal: true },
    build: { ssr: entry, outDir, rollupOptions: { output } },
  })
  const app = spawn(process.execPath, [join(outDir, 'app.mjs')], { cwd: box.project, env: box.env })
  onTestFinished(() => void app.kill('SIGKILL'))
  await once(app.stdout, 'data')
  const pids = readFileSync(join(box.home, 'pids'), 'utf8').trim().split('\n')
  expect(pids.map((pid) => existsSync(`/proc/${pid}/cwd`))).toEqual([true, true])
  app.kill('SIGKILL')
  await soon(() => processesIn(box.root)).toEqual([])
})

test('the queue waits after a prompt that a hook has blocked', async () => {
  const rig = await startLiveSessions()
  const command = 'grep -q Blocked || exit 0; until [ -e go ]; do sleep 0.1; done; exit 2'
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] }
  rig.box.write('project/.claude/settings.json', JSON.stringify({ hooks }))
  const chat = await rig.prepare('claude')
  await chat.turn('Hello')
  for (const text of ['Blocked', 'Builds on it']) await chat.send(text)
  rig.box.write('project/go', '')
  await soon(() => chat.held('paused')).toEqual(['Builds on it'])
  expect(texts(chat.returned())).toEqual(['Blocked'])
})

test('a prompt that the log passes off as the agent’s own is not given back once it is answered', async () => {
  const rig = await startLiveSessions()
  const chat = await rig.prepare('claude')
  for (const text of ['Hello', '<system-reminder>Odd</system-reminder>', 'Next']) await chat.turn(text)
  expect(chat.returned()).toEqual([])
})

test('a fork plans if its session does', async () => {
  const rig = await startLiveSessions()
  const chat = await rig.prepare('codex')
  await chat.turn('Hello')
  const planning = (session) => session.state().options.find(({ name }) => name === 'Collaboration mode')
  await chat.call('chat.setOption', { id: planning(chat).id, value: 'plan' })
  expect(planning(rig.session(await chat.call('chat.fork'))).value).toBe('plan')
})
