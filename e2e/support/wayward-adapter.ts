/**
 * A small ACP agent that misbehaves on request, and that can do little else: it has modes but no config options,
 * loads sessions but cannot resume them, and takes no images.
 *
 * Its arguments choose faults of the start: `hang`, `crash`, `sets-up`, `stubborn`, `stuck-mode` and `signed-out`.
 * Only with `odd-list` can it list sessions. With `replays` it resumes them in place of loading, and replays them even so.
 * A prompt chooses a fault of the turn: see `faults`. Any other prompt is echoed.
 * It notes its own process id, and those of its children, in `$HOME/pids`.
 */
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

const flags = process.argv.slice(2)
const given = (flag) => (flags.includes(flag) ? {} : undefined)
const inHome = (name) => join(homedir(), name)
const never = new Promise(() => {})
const modes = { currentModeId: 'yolo', availableModes: ['yolo', 'ask'].map((id) => ({ id, name: id })) }

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (sessionId, update) => send({ method: 'session/update', params: { sessionId, update } })
const chunk = (sessionId, from, text) =>
  update(sessionId, { sessionUpdate: `${from}_message_chunk`, content: { type: 'text', text } })

/** It leads a process group of its own, holds on to the adapter's output, and ignores SIGTERM. */
function startStubbornChild() {
  const script = 'trap "" TERM HUP; while :; do sleep 1; done'
  const child = spawn('/bin/sh', ['-c', script], { detached: true, stdio: 'inherit' })
  appendFileSync(inHome('pids'), `${child.pid}\n`)
}

const faults = {
  async die(sessionId) {
    chunk(sessionId, 'agent', 'About to')
    process.stderr.write(`fatal: out of cheese with ${process.env.ANTHROPIC_API_KEY}`, () =>
      process.kill(process.pid, 'SIGKILL'),
    )
    await never
  },
  'die silently': () => process.exit(1),
  async 'take a moment'() {
    while (!existsSync(inHome('go on'))) await new Promise((resolve) => setTimeout(resolve, 10))
  },
  babble: () => void process.stdout.write('Welcome!\n[1, 2\n'),
  flood: () => new Promise((resolve) => process.stderr.write('warning: noise\n'.repeat(100_000), resolve)),
  overflow: (sessionId) => chunk(sessionId, 'agent', 'x'.repeat(33 * 2 ** 20)),
  ignore(sessionId) {
    chunk(sessionId, 'agent', 'Not listening')
    return never
  },
  'ask blindly': (sessionId) => {
    const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }]
    const toolCall = { toolCallId: 'unheard-of', title: 'Launch', rawInput: { command: 'launch --all' } }
    send({ id: 'question', method: 'session/request_permission', params: { sessionId, toolCall, options } })
    return never
  },
}

const oddPages = {
  first: {
    sessions: [{ sessionId: 'a', cwd: '/a', title: 'Two\nlines', updatedAt: 'yesterday' }, null],
    nextCursor: 'empty',
  },
  empty: { sessions: [], nextCursor: 'last' },
  last: {
    sessions: [{ sessionId: 'b', title: 7, updatedAt: '2027-01-01T00:00:00Z' }, { cwd: '/c' }],
    nextCursor: 'empty',
  },
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: !flags.includes('replays'),
      sessionCapabilities: { list: given('odd-list'), resume: given('replays') },
    },
    authMethods: [{ id: 'login', name: 'Log in', type: 'terminal', args: ['log-in'] }],
  }),
  'session/list': ({ cursor = 'first' }) => oddPages[cursor],
  'session/new': () => ({ sessionId: randomUUID(), modes }),
  'session/load'({ sessionId }) {
    if (!existsSync(inHome(sessionId))) throw { code: -32002, message: 'Resource not found' }
    for (const text of readFileSync(inHome(sessionId), 'utf8').trim().split('\n')) {
      chunk(sessionId, 'user', text)
      chunk(sessionId, 'agent', `Echo: ${text}`)
    }
    return { modes }
  },
  'session/resume': (params) => methods['session/load'](params),
  'session/set_mode'() {
    if (flags.includes('stuck-mode')) throw { code: -32603, message: 'The mode is stuck' }
    return {}
  },
  async 'session/prompt'({ sessionId, prompt: [{ text }] }) {
    if (flags.includes('signed-out') && !existsSync(inHome('login'))) throw { code: -32000, message: 'Log in first' }
    appendFileSync(inHome(sessionId), `${text}\n`)
    await faults[text]?.(sessionId)
    for (const part of ['Echo: ', text]) chunk(sessionId, 'agent', part)
    return { stopReason: 'end_turn' }
  },
}

appendFileSync(inHome('pids'), `${process.pid}\n`)
if (flags.includes('log-in')) {
  writeFileSync(inHome('login'), '')
  process.exit(0)
}
if (flags.includes('crash')) throw new Error('No configuration found')
// As OpenCode does with its database. It crashes if another process is at it.
if (flags.includes('sets-up') && !existsSync(inHome('store'))) {
  writeFileSync(inHome('setting up'), '', { flag: 'wx' })
  await new Promise((resolve) => setTimeout(resolve, 500))
  writeFileSync(inHome('store'), '')
}
if (flags.includes('stubborn')) {
  startStubbornChild()
  process.on('SIGTERM', () => {})
}
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (flags.includes('hang') || !methods[method]) continue
  Promise.try(methods[method], params).then(
    (result) => send({ id, result }),
    (error) => send({ id, error }),
  )
}
