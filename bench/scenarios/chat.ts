/** From sending to the first token, in the app and from the real adapter driven bare. The model answers at once. */
import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { projectFolder } from '../../e2e/support/launch.ts'
import { startModel } from '../../e2e/support/model.ts'
import { adapters } from '../harness/adapters.ts'
import { type Bench, createFixture } from '../harness/fixture.ts'
import { untilQuiet } from '../harness/processes.ts'
import { openWindow } from '../harness/window.ts'

export async function chat({ agent, seed, runs, record }: Bench) {
  // A stand-in's timing would say nothing of the real adapter's.
  if (!existsSync(join(projectFolder, 'node_modules/.bin', adapters[agent]))) return
  const model = await startModel([{ when: 'Say', steps: (prompt) => [{ text: prompt.replace('Say ', 'Token') }] }])
  await using cleanup = new AsyncDisposableStack()
  cleanup.defer(model.close)
  using fixture = createFixture({ agent, seed, sessions: 1, turns: 1, long: 1 }, { model })
  const { box } = fixture
  const program = join(box.bin, adapters[agent])
  const turns = Array.from({ length: 3 * runs }, (_, turn) => turn)

  {
    await using adapter = await driveBare(box, program, fixture.addSession('Driven bare').sessionId)
    await adapter.firstToken('Say hello')
    for (const turn of turns) {
      await untilQuiet(adapter.pid)
      record('Send, to the first token: the adapter driven bare', await adapter.firstToken(`Say ${turn}`))
    }
  }

  const session = fixture.addSession('In the app')
  await using window = await openWindow(box)
  await window.open(session)
  await window.send('Say hello', 'Tokenhello')
  for (const turn of turns) {
    await window.turnEnd()
    await untilQuiet(window.pid)
    record('Send, to the first token on screen', await window.send(`Say ${turn}`, `Token${turn}`), {
      goal: 'within 30 ms of that',
    })
    const { value: traffic } = await window.call('agents.traffic')
    const at = (words: string) => traffic.find(({ text }) => text.includes(`"text":"${words}"`)).at
    record('Of that, inside the adapter', at(`Token${turn}`) - at(`Say ${turn}`))
  }
}

async function driveBare(box, program: string, sessionId: string) {
  const child = spawn(program, { cwd: box.project, env: box.env, stdio: ['pipe', 'pipe', 'ignore'] })
  const heard = new EventEmitter()
  createInterface(child.stdout).on('line', (line) => {
    const { id, method, params, error } = JSON.parse(line)
    heard.emit(method ? params?.update?.sessionUpdate : error ? 'error' : `answer ${id}`, error)
  })
  const ended = new AbortController()
  child.on('exit', () => ended.abort())
  let lastId = 0
  function request(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params })}\n`)
    return once(heard, `answer ${lastId}`, { signal: ended.signal })
  }
  await request('initialize', { protocolVersion: 1, clientCapabilities: {} })
  await request('session/resume', { sessionId, cwd: box.project, mcpServers: [] })
  return {
    pid: child.pid,
    async firstToken(text: string): Promise<number> {
      const started = performance.now()
      const token = once(heard, 'agent_message_chunk').then(() => performance.now() - started)
      await request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
      return token
    },
    async [Symbol.asyncDispose]() {
      await request('session/close', { sessionId })
      child.stdin.end()
      await once(child, 'exit')
    },
  }
}
