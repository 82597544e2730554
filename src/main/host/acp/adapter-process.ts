/** One adapter process, as a stream of ACP messages and one well-explained end. */
import { tmpdir } from 'node:os'
import { Readable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk/unstable'
import { spawn } from 'cross-spawn'
import type { Problem } from '../../../shared/problem'
import type { Launch } from '../agents/adapter'
import type { Agent } from '../agents/agent'
import type { ProcessTrees } from '../processes/trees'
import { missingAdapter } from '../processes/launch'
import { limits } from '../limits'
import type { Traffic } from './traffic'
import { settlesWithin } from '../waiting'
import { abridgeLines } from './abridge'

const keptLines = 20

export interface ProcessOptions {
  agent: Agent
  launch: Launch
  cwd?: string
  traffic: Traffic
  /** Without it, only the adapter itself is ended, and what it started stays. */
  trees?: ProcessTrees
}

export interface AdapterProcess {
  stream: Stream
  sidePipe?: Readable
  exited: Promise<Problem>
  /** What it has printed that was not a message, since it last answered. */
  lastWords(): string | undefined
  /** It has answered, so what it printed so far was no fault's. Also notes what it has started. */
  answered(): void
  /** Closes its input, gives it `patience` to exit, and then ends it and all that it started. */
  end(patience: number): Promise<void>
}

export function startProcess({ agent, launch, cwd, traffic, trees }: ProcessOptions): AdapterProcess {
  traffic.hideKeysOf(launch.env)
  const child = spawn(launch.command, launch.args, {
    cwd: cwd ?? launch.idleFolder ?? launch.env.HOME ?? tmpdir(),
    env: launch.env,
    stdio: ['pipe', 'pipe', 'pipe', launch.sidePipe ? 'pipe' : 'ignore'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  const { stdin, stdout, stderr } = child
  if (!stdin || !stdout || !stderr) throw new Error(`${launch.command} could not be given pipes`)
  const tree = trees?.add(child)

  const words: string[] = []
  const remember = (line: string) => {
    if (words.push(line) > keptLines) words.shift()
  }
  const sent = traffic.tap(agent.id, 'sent')
  const received = traffic.tap(agent.id, 'received', (line) => line.startsWith('{') || remember(line))
  const complaints = traffic.tap(agent.id, 'stderr', remember)
  stdout.on('data', received.write).on('end', received.flush)
  stderr.on('data', complaints.write).on('end', complaints.flush)
  // A broken pipe shows as the exit that caused it.
  stdin.on('error', () => {})

  const values = { agent: agent.name }
  const exited = new Promise<Problem>((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') resolve(missingAdapter(agent, launch.command).problem)
      else resolve({ key: 'chat.cannotStart', values, detail: error.message, remedies: ['settings'] })
    })
    child.on('exit', (code, signal) => {
      resolve({ key: 'chat.exited', values: { ...values, cause: signal ?? String(code) }, remedies: ['reconnect'] })
    })
  })
  const drained = new Promise((resolve) => child.on('close', resolve))

  const output = new WritableStream<Uint8Array>({
    write(chunk) {
      sent.write(chunk)
      stdin.write(chunk)
    },
  })
  const input = (Readable.toWeb(stdout) as ReadableStream<Uint8Array>).pipeThrough(abridgeLines(limits.messageBytes))
  const [, , , side] = child.stdio

  return {
    stream: ndJsonStream(output, input, { maxMessageBytes: limits.messageBytes }),
    sidePipe: side instanceof Readable ? side : undefined,
    exited,
    lastWords: () => stripVTControlCharacters(words.join('\n')) || undefined,
    answered() {
      words.length = 0
      void tree?.look()
    },
    async end(patience) {
      await tree?.look()
      stdin.end()
      await settlesWithin(patience, exited)
      await tree?.end()
      child.kill('SIGKILL')
      // A process that got away can hold the pipes open for ever.
      await settlesWithin(200, drained)
      complaints.flush()
      for (const pipe of child.stdio) pipe?.destroy()
    },
  }
}
