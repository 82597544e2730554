/** Joins this process's stdin and stdout to the host's socket, and starts the host if there is none. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, openSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Greeting, Reply } from '../greeting'
import { agentSocket, logFile, runFolder, socketName } from './places'

const retryMs = 20
const patienceMs = 20_000

/** Gives the exit code, unless it stays as the link. */
export async function link(greeting: Greeting, say: (text: string) => void): Promise<number | undefined> {
  mkdirSync(runFolder, { recursive: true, mode: 0o700 })
  chmodSync(runFolder, 0o700)
  process.chdir(runFolder)
  let isStarting = false
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(retryMs)) {
    const met = await greet(greeting).catch(() => undefined)
    if (!met && greeting.wish === 'end') return 0
    if (!met && !isStarting) {
      isStarting = true
      startHost(greeting.build).on('exit', (code) => (code === 0 ? (isStarting = false) : giveUp()))
    }
    if (!met || ('refusal' in met.reply && met.reply.refusal === 'leaving')) continue
    say(JSON.stringify(met.reply))
    if ('refusal' in met.reply) return 1
    passOnAgent()
    process.stdin
      .pipe(met.socket)
      .on('close', () => process.exit(0))
      .pipe(process.stdout)
      .on('error', () => process.exit(0))
    return undefined
  }
  return giveUp()
}

async function greet(greeting: Greeting): Promise<{ socket: Socket; reply: Reply } | undefined> {
  const socket = connect(socketName)
  socket.write(`${JSON.stringify(greeting)}\n`)
  // The reply is one short write, and nothing follows it unasked.
  const [line] = await Promise.race([once(socket, 'data'), once(socket, 'close')])
  socket.pause().on('error', () => {})
  return Buffer.isBuffer(line) ? { socket, reply: JSON.parse(line.toString()) as Reply } : undefined
}

/** In a session of its own, so that the link's end does not reach it. It exits with 0 if another host has the lock. */
function startHost(build: string) {
  const log = openSync(logFile, 'w', 0o600)
  const args = [process.argv[1] ?? '', '-', 'host', build]
  const host = spawn(process.execPath, args, { detached: true, stdio: ['ignore', log, log] })
  host.unref()
  return host
}

function passOnAgent(): void {
  const forwarded = process.env.SSH_AUTH_SOCK
  if (!forwarded) return
  rmSync(agentSocket, { force: true })
  try {
    symlinkSync(forwarded, agentSocket)
  } catch {
    // Another link has just put its own there.
  }
}

function giveUp(): never {
  console.error(readFileSync(logFile, 'utf8').slice(-2000))
  process.exit(1)
}
