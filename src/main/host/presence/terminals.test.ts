/** Every state, against the real terminal programs. What the pane shows is the judge. */
import { describe, expect, onTestFinished, test } from 'vitest'
import { refusal, soon, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { gate } from '../../../../e2e/support/model'
import { runClaude, runCodex } from '../../../../e2e/support/terminal-session'
import { openQuestion, startTerminal } from '../../../../e2e/support/terminal'
import { foldRows } from '../../../shared/fold'
import { windowCalls } from '../../../shared/ipc'
import { presenceHandlers } from './handlers'

const until = (file) => `until [ -e ${file} ]; do sleep 0.1; done`

async function start(scenes = []) {
  const rig = await startLiveSessions({ scenes })
  rig.box.env.CLAUDE_CODE_MAX_RETRIES = '0'
  const seen = []
  const emit = (_, changes) => seen.push(...changes.map(({ presence }) => presence))
  const handlers = presenceHandlers({ ...rig, emit, environment: async () => rig.box.env })
  rig.library.watch(() => {})
  const all = () => handlers['presence.list']()
  return {
    ...rig,
    seen,
    all,
    is: (expected) => soon(all).toMatchObject([expected]),
    ask: async (name, { program, ...ref }) =>
      handlers[name](windowCalls[name].input.parse({ ...ref, process: program.process })),
    async open(...words) {
      const terminal = await startTerminal(rig.box, words)
      onTestFinished(terminal.close)
      await terminal.ready()
      return terminal
    },
  }
}

describe.each(['claude', 'codex'])('%s', { timeout: 120_000 }, (agent) => {
  test('works, waits, fails and rests as its pane does, and stops counting once it is killed', async () => {
    const reply = gate()
    const { box, seen, all, is, open, ask } = await start([
      { when: 'Ramble', steps: [{ text: ['On\n\nand\n', reply.opened, 'on.'] }] },
      { when: 'Approve', steps: [{ shell: `touch begun; ${until('one')}`, approval: true }] },
      { when: 'Long', steps: [{ shell: 'sleep 4.5' }] },
      { when: 'Fix', steps: [{ edit: 'a.txt', from: 'a', to: 'b' }] },
      { when: 'Limit', steps: [{ error: { status: 429, message: 'Slow down' } }] },
    ])
    box.write('project/a.txt', 'a\n')
    const terminal = await open(agent)
    await terminal.send('Ramble')
    await is({ status: 'working', program: { kind: 'terminal', within: 'tmux', tty: expect.stringMatching(/^pts/) } })
    expect(await refusal(ask('presence.takeOver', all()[0]))).toMatchObject({ key: 'presence.notIdle' })
    reply.open()
    await is({ status: 'idle', outcome: 'completed', words: 'On and on.' })

    await terminal.send('Approve')
    await terminal.shows(openQuestion)
    await is({ status: 'waiting', call: { command: expect.stringContaining('touch begun') } })
    await terminal.answer('Enter')
    await is({ status: 'working', call: { command: expect.stringContaining('touch begun') } })
    box.write('project/one', '')
    await is({ status: 'idle', words: 'Done.' })

    seen.length = 0
    await terminal.send('Long')
    await is({ status: 'working', call: { command: 'sleep 4.5' } })
    await is({ status: 'idle', words: 'Done.' })
    expect(seen.filter(({ status }) => status === 'waiting')).toEqual([])

    await terminal.send('Fix')
    await terminal.shows(openQuestion)
    await is({ status: 'waiting', call: { kind: 'edit', paths: [expect.stringMatching(/a\.txt$/)] } })
    await terminal.answer('Escape')
    await is({ status: 'idle', outcome: 'cancelled' })

    await terminal.send('Limit')
    await terminal.shows(/429|Slow down/)
    await is({ status: 'failed', outcome: 'failed' })
    expect(JSON.stringify(all())).toMatch(/429|Slow down/)

    await terminal.send('Fix it')
    await is({ status: 'waiting' })
    process.kill(all()[0].program.process.pid, 'SIGKILL')
    await soon(() => all().filter(({ program }) => program.kind !== 'server')).toEqual([])
    expect(all().filter(({ status }) => status !== 'idle')).toEqual([])
  })

  test('a question is a wait, and an edit that is allowed shows once', async () => {
    const { box, library, all, is, open } = await start([
      { when: 'Fix', steps: [{ edit: 'a.txt', from: 'a', to: 'b' }] },
      { when: 'Choose', steps: [{ question: 'Which one?', options: ['Left', 'Right'], blocks: true }] },
    ])
    box.write('project/a.txt', 'a\n')
    const terminal = await open(agent)
    await terminal.send('Fix')
    await is({ status: 'waiting', call: { kind: 'edit' } })
    const { items, end } = await library.page(all()[0])
    await terminal.answer('Enter')
    await is({ status: 'idle', words: 'Done.' })
    // Codex asks only while it plans.
    if (agent === 'codex') await terminal.press('BTab')
    await terminal.send('Choose')
    await terminal.shows('Which one?')
    await is({ status: 'waiting', call: { title: 'Which one?' } })
    await terminal.answer('Enter')
    await is({ status: 'idle', words: 'Done.' })
    const followed = foldRows([...items, ...(await library.after(all()[0], end)).items])
    expect(
      followed.filter(({ type, kind }) => type === 'tool_call' && kind !== 'read').map(({ status }) => status),
    ).toEqual(['completed', 'completed'])
  })

  test('of two terminals in one folder, the right one is selected and ended', async () => {
    const { all, open, ask } = await start()
    const terminals = []
    for (const text of ['First', 'Second']) {
      const terminal = await open(agent)
      await terminal.send(text)
      await terminal.shows(`You said: ${text}`)
      terminals.push(terminal)
    }
    const [first, second] = terminals
    const ofFirst = () => all().find(({ words, status }) => status === 'idle' && words === 'You said: First')
    await soon(() => ofFirst()?.program.isExclusive).toBe(true)
    const presence = ofFirst()

    await first.tmux('new-window', 'sleep 1000')
    expect(await ask('presence.goTo', presence)).toEqual({ pane: '0:0.0', raised: false })
    expect(await first.screen()).toContain('You said: First')

    const stale = { ...presence, program: { process: { ...presence.program.process, started: 1 } } }
    expect(await refusal(ask('presence.takeOver', stale))).toMatchObject({ key: 'presence.programGone' })
    await ask('presence.takeOver', presence)
    await first.until(first.hasExited)
    expect(await second.hasExited()).toBe(false)
    await soon(() => ofFirst()?.program.kind).toBe(agent === 'codex' ? 'server' : undefined)
  })

  test('a scripted run is told from a terminal', async () => {
    const reply = gate()
    const { box, is, all } = await start([{ when: 'Ramble', steps: [{ text: ['On', reply.opened] }] }])
    const run = { claude: runClaude, codex: runCodex }[agent](box, 'Ramble')
    await is({ status: 'working', program: { kind: 'script' } })
    reply.open()
    await run
    await soon(all).toEqual([])
  })

  test('a session in Rejoin goes through the same states', async () => {
    const { box, prepare, is, all } = await start([
      { when: 'Approve', steps: [{ shell: `touch begun; ${until('one')}`, approval: true }] },
      { when: 'Limit', steps: [{ error: { status: 429, message: 'Slow down' } }] },
    ])
    const chat = await prepare(agent)
    await chat.send('Approve')
    await is({ status: 'waiting', call: { command: expect.stringContaining('touch begun') } })
    await chat.answer('allow_once')
    await is({ status: 'working' })
    box.write('project/one', '')
    await is({ status: 'idle', outcome: 'completed', words: 'Done.' })
    await chat.send('Limit')
    await is({ status: 'failed', outcome: 'failed' })
    expect(all()[0].program).toBeUndefined()
    await chat.call('chat.disconnect')
    await soon(all).toEqual([])
  })
})

test('a menu that the user has opened in Claude Code is no wait', { timeout: 60_000 }, async () => {
  const { open, is, library } = await start()
  const terminal = await open('claude')
  await terminal.send('Hello')
  await is({ status: 'idle', outcome: 'completed' })
  await terminal.send('/model')
  await terminal.shows('Select model')
  expect(await library.presences()).toMatchObject([{ status: 'idle' }])
})

test('dsh waits from its request for approval to the answer', async () => {
  const { box, library, prepare } = await start([{ when: 'Approve', steps: [{ shell: until('one'), approval: true }] }])
  const chat = await prepare('dsh')
  const fromItsLog = (expected) => soon(() => library.presences()).toMatchObject([expected])
  await chat.send('Approve')
  await fromItsLog({ status: 'waiting', call: { command: until('one') } })
  await chat.answer('allow_once')
  await fromItsLog({ status: 'working' })
  box.write('project/one', '')
  await fromItsLog({ status: 'idle', outcome: 'completed' })
})

test('a Claude Code subagent’s request is named, and /clear lists nothing', { timeout: 60_000 }, async () => {
  const { open, is, all, library } = await start([
    { when: 'Delegate', steps: [{ subagent: 'Child task', title: 'Help' }] },
    { when: 'Child task', steps: [{ shell: 'touch kid', approval: true }] },
  ])
  const terminal = await open('claude')
  await terminal.send('Delegate')
  await terminal.shows(openQuestion)
  await is({ status: 'waiting', call: { command: 'touch kid' } })
  await terminal.answer('Enter')
  await is({ status: 'idle' })
  await terminal.send('/clear')
  await soon(all).toEqual([])
  await library.refresh()
  expect((await library.list({})).upserts).toHaveLength(1)
})

test(
  'a Codex terminal with no prompt yet is not ended for a session that another has left',
  { timeout: 60_000 },
  async () => {
    const { open, is, all, ask, session } = await start()
    const [blank, left] = [await open('codex'), await open('codex')]
    await left.send('Gamma')
    await is({ status: 'idle', program: { isExclusive: true } })
    await left.quit()
    await is({ program: { isGuess: true } })
    expect(await refusal(ask('presence.takeOver', all()[0]))).toMatchObject({ key: 'presence.notIdle' })
    await blank.quit()
    await is({ program: { kind: 'server' } })
    const { machine, agent, sessionId } = all()[0]
    expect(await refusal(session({ machine, agent, sessionId }).send('Too soon'))).toMatchObject({ key: 'chat.held' })
    expect(all()).toMatchObject([{ program: { kind: 'server' } }])
  },
)

test('the shell has its screen back after Codex is taken over', { timeout: 60_000 }, async () => {
  const { open, is, all, ask } = await start()
  const terminal = await open('sh', '-c', 'echo Before; codex --no-daemon; echo After; sleep 1000')
  await terminal.send('Hello')
  await is({ status: 'idle', outcome: 'completed' })
  await ask('presence.takeOver', all()[0])
  await terminal.shows(/Before[^]*After/)
  expect(await terminal.tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')).toBe('0 1 0\n')
})

test(
  'Codex waits for one command while another runs, and has finished once it has a plan',
  { timeout: 60_000 },
  async () => {
    const { box, open, is } = await start([
      { when: 'Both', steps: [{ together: [{ shell: until('one') }, { shell: 'touch asked', approval: true }] }] },
      { when: 'Think', steps: [{ propose: '# Steps' }] },
    ])
    const terminal = await open('codex', '--no-daemon')
    await terminal.send('Both')
    await terminal.shows(openQuestion)
    await is({ status: 'waiting', call: { command: 'touch asked' } })
    await terminal.answer('Enter')
    await is({ status: 'working' })
    box.write('project/one', '')
    await is({ status: 'idle', words: 'Done.' })
    await terminal.press('BTab')
    await terminal.send('Think')
    await is({ status: 'idle', outcome: 'completed', call: { kind: 'plan' } })
  },
)
