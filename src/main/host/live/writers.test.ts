/** Rejoin beside other programs that write the same session. */
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { processesIn, refusal, soon, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { gate } from '../../../../e2e/support/model'
import { startTerminal } from '../../../../e2e/support/terminal'
import { createLiveSessions } from './create'

function run({ box }, program, ...args) {
  const running = promisify(execFile)(program, args, { cwd: box.project, env: box.env })
  running.child.stdin.end()
  return running
}

/** Claude's turn is over, and its command runs on until the file `go` appears. */
async function withBackgroundCommand() {
  const shell = 'touch waiting; until [ -e go ]; do sleep 0.1; done'
  const rig = await startLiveSessions({
    scenes: [{ when: 'Watch', steps: [{ shell, background: true }, { text: 'On it.' }] }],
  })
  const chat = await rig.prepare('claude')
  await chat.send('Watch')
  await chat.answer('allow_once')
  await chat.finish()
  return { rig, chat }
}

const lastSeen = ({ model }) => JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)

test("gives way to Claude's terminal UI, and carries on after its turns", { timeout: 90_000 }, async () => {
  const rig = await startLiveSessions()
  const tmux = (...args) => run(rig, 'tmux', '-S', join(rig.box.root, 'tmux'), '-f', '/dev/null', ...args)
  const screen = async () => (await tmux('capture-pane', '-p')).stdout
  onTestFinished(() => tmux('kill-server').catch(() => {}))
  const chat = await rig.prepare('claude')
  await chat.turn('From the app')
  const command = await chat.call('chat.handOver')
  await chat.call('chat.setOption', { id: 'mode', value: 'plan' })

  await tmux('new-session', '-d', '-x', '120', '-y', '40', command)
  await soon(screen).toContain('You said: From the app')
  await soon(() => rig.library.holders(chat.ref)).toHaveLength(2)
  // The first finds the terminal while connected, and the second while connecting.
  for (const text of ['Refused', 'Refused again']) {
    expect(await refusal(chat.send(text))).toMatchObject({ key: 'chat.held', remedies: ['retry', 'fork'] })
    expect(chat.state()).toBeUndefined()
  }
  const fork = rig.session(await chat.call('chat.fork'))
  expect(await fork.turn('In the fork')).toContain('message: You said: In the fork')

  await tmux('send-keys', 'From the terminal')
  await soon(screen).toContain('From the terminal')
  await tmux('send-keys', 'Enter')
  await soon(screen).toContain('You said: From the terminal')
  await soon(async () => JSON.stringify(await rig.library.page(chat.ref))).toContain('You said: From the terminal')
  await tmux('kill-server')
  await soon(() => rig.library.holders(chat.ref)).toEqual([])

  await chat.turn('Back in the app')
  expect(chat.option('mode').value).toBe('plan')
  expect(lastSeen(rig)).toContain('You said: From the terminal')
  expect(JSON.stringify(rig.model.requests)).not.toContain('Refused')
})

test('connects again after turns of another program, and waits for one in progress', { timeout: 90_000 }, async () => {
  const rig = await startLiveSessions()
  let connections = 0
  rig.liveSessions.events.on('state', (_ref, _state, change) => {
    if ((change.state ?? change.fields)?.phase?.kind === 'connecting') connections++
  })
  const chat = await rig.prepare('claude')
  await chat.turn('One')
  await chat.call('chat.setOption', { id: 'model', value: 'haiku' })
  for (const text of ['One', '/usage', '/compact', 'One']) await chat.turn(text)
  expect(connections).toBe(1)

  await run(rig, 'claude', '-p', '--resume', chat.ref.sessionId, 'From a script')
  await soon(() => chat.state()).toBeUndefined()
  await chat.turn('Two')
  expect([connections, lastSeen(rig).includes('You said: From a script')]).toEqual([2, true])

  // A writer that has no process on this machine, such as one in a container.
  const [log] = globSync(join(rig.box.home, '.claude/projects/*/*.jsonl'))
  await soon(() => readFileSync(log, 'utf8')).toContain('You said: Two')
  const rows = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const prompt = { ...rows.findLast(({ type }) => type === 'user'), message: { role: 'user', content: 'Unfinished' } }
  const place = { uuid: randomUUID(), parentUuid: rows.findLast(({ uuid }) => uuid).uuid, timestamp: new Date() }
  appendFileSync(log, `${JSON.stringify({ ...prompt, ...place })}\n`)
  expect(await refusal(chat.send('Three'))).toMatchObject({ key: 'chat.beingWritten' })
})

test("a turn that Claude begins by itself shows as work, and not as another program's", async () => {
  const { rig, chat } = await withBackgroundCommand()
  const ends = []
  rig.liveSessions.events.on('turnEnded', (_, reason) => ends.push(reason))
  rig.box.write('project/go', '')
  await soon(() => ends).toEqual(['completed'])
  expect([chat.state().background, chat.lines().at(-1)]).toEqual([[], 'message: Done.'])
  await chat.turn('Next')
  expect(chat.lines()[0]).toBe('user: Watch')
})

test('a Claude that dies under its adapter is resumed', async () => {
  const rig = await startLiveSessions({
    scenes: [{ when: 'Wait', steps: [{ text: ['Waiting', new Promise(() => {})] }] }],
  })
  const chat = await rig.prepare('claude')
  await chat.turn('One')
  await chat.send('Wait')
  await soon(() => chat.lines().at(-1)).toBe('message: Waiting')
  const [{ pid }] = await rig.library.holders(chat.ref)
  process.kill(pid, 'SIGKILL')
  await chat.reaches('failed')
  expect([chat.state().phase.problem.remedies, processesIn(rig.box.root)]).toEqual([['reconnect'], []])
  expect(await chat.turn('Two')).toContain('message: You said: Two')
})

test('Codex is refused while another has the session, even when no holder shows', async () => {
  const rig = await startLiveSessions()
  const chat = await rig.prepare('codex')
  await chat.turn('One')
  const send = async (library) => {
    const other = createLiveSessions({ ...rig.host, library })
    const problem = await refusal(other.handlers['chat.send']({ ...chat.ref, blocks: [{ type: 'text', text: 'Two' }] }))
    await other.shutdown()
    return problem
  }
  expect(await send({ ...rig.library, holders: async () => [] })).toMatchObject({ key: 'chat.held' })
  expect(await send(rig.library)).toMatchObject({ remedies: ['retry', 'fork'] })
})

test(
  'a command that runs on is ended before Claude could bury the turns of a terminal',
  { timeout: 90_000 },
  async () => {
    const { rig, chat } = await withBackgroundCommand()
    const terminal = await startTerminal(rig.box, ['claude', '--resume', chat.ref.sessionId])
    onTestFinished(terminal.close)
    await terminal.ready()
    for (const text of ['First outside', 'Second outside']) {
      await terminal.send(text)
      await terminal.shows(`You said: ${text}`)
    }
    await terminal.quit()
    rig.box.write('project/go', '')
    await soon(() => chat.state()?.phase).toMatchObject({ problem: { key: 'chat.gaveWay' } })
    await chat.turn('Back')
    expect(lastSeen(rig)).toMatch(/On it.*You said: First outside.*You said: Second outside/)
  },
)

test(
  'a terminal that opens the session during a turn is told of, and the queue waits',
  { timeout: 90_000 },
  async () => {
    const rest = gate()
    const rig = await startLiveSessions({ scenes: [{ when: 'Slowly', steps: [{ text: ['Thinking', rest.opened] }] }] })
    const chat = await rig.prepare('claude')
    await chat.turn('Hello')
    for (const text of ['Slowly', 'Queued']) await chat.send(text)
    const terminal = await startTerminal(rig.box, ['claude', '--resume', chat.ref.sessionId])
    onTestFinished(terminal.close)
    await soon(() => chat.state()).toMatchObject({ shared: true, phase: { kind: 'working' } })
    rest.open()
    await soon(() => chat.state()?.phase).toMatchObject({ problem: { key: 'chat.held' } })
    expect(chat.held('paused')).toEqual(['Queued'])
  },
)

test(
  'a mode that a terminal was left in holds, however often, and so does its compaction',
  { timeout: 120_000 },
  async () => {
    const rig = await startLiveSessions()
    const chat = await rig.prepare('claude')
    async function visit(action) {
      const terminal = await startTerminal(rig.box, ['claude', '--resume', chat.ref.sessionId])
      onTestFinished(terminal.close)
      await terminal.ready()
      await action(terminal)
      await terminal.quit()
    }
    async function toPlanning(terminal) {
      for (const mode of ['accept edits', 'plan mode']) {
        await terminal.press('BTab')
        await terminal.shows(`${mode} on`)
      }
    }
    // The second time, the terminal program logs no mode.
    for (const disconnects of [false, true]) {
      await chat.call('chat.setOption', { id: 'mode', value: 'acceptEdits' })
      await chat.turn('Before')
      await visit(toPlanning)
      if (disconnects) await chat.call('chat.disconnect')
      await chat.turn('After')
      expect(chat.option('mode').value).toBe('plan')
    }

    await visit(async (terminal) => {
      await terminal.send('/compact')
      await terminal.shows('Compacted')
    })
    await chat.turn('Since')
    expect(lastSeen(rig).includes('This session is being continued')).toBe(true)
  },
)
