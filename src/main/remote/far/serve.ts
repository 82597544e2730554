/** The host as a process of its own: one for each user of a machine, for any number of links. It ends when it is idle. */
import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { type HostCallName, routedCalls } from '../../../shared/ipc'
import { hostOnlyCalls } from '../../../shared/ipc/host'
import { isBusy } from '../../../shared/live'
import { Failure, type Problem } from '../../../shared/problem'
import { settings } from '../../../shared/settings'
import { type SharedHost, startHost } from '../../host'
import { serve } from '../../host/rpc'
import { loginEnvironment } from '../../login-shell'
import { type FarHost, greeting, type Reply } from '../greeting'
import { Lines, parse } from '../lines'
import { agentSocket, dataFolder, home, runFolder, socketName } from './places'

const dayMs = 24 * 60 * 60 * 1000
/** With no link, this long for a request or a message that only the user can deal with. */
const neededMs = 7 * dayMs

const { 'host.shutdown': _, ...calls } = { ...routedCalls, ...hostOnlyCalls }

export function serveHost(build: string): void {
  const lock = takeLock()
  if (!lock) return
  const instance = randomUUID()
  const links = new Map<string, Socket>()
  const closing = new AbortController()
  const unsaid: Problem[] = []
  const inherited = { ...process.env, ...(process.env.SSH_AUTH_SOCK && { SSH_AUTH_SOCK: agentSocket }) }
  const environment = loginEnvironment(inherited, (problem) => unsaid.push(problem), closing.signal)
  const host = startHost({ folder: dataFolder, settings: settings.parse({}), environment })
  const states = () => host.call('chat.states', undefined)
  let lastUsedAt = Date.now()
  let timer: NodeJS.Timeout | undefined

  async function end(): Promise<void> {
    if (closing.signal.aborted) return
    closing.abort()
    for (const socket of links.values()) socket.destroy()
    await host.call('host.shutdown', undefined)
    lock?.close()
    process.exit(0)
  }

  async function welcome(socket: Socket): Promise<void> {
    const lines = new Lines(socket, socket)
    const { client, wish, ...theirs } = greeting.parse(parse((await lines.next()) ?? ''))
    const answer = (reply: Reply) => socket.write(`${JSON.stringify(reply)}\n`)
    const isShared = links.keys().some((other) => other !== client)
    if (closing.signal.aborted || wish === 'end' || theirs.build !== build) {
      const hindrance = (await states()).some(isBusy) ? 'busy' : isShared ? 'shared' : undefined
      const refusal = closing.signal.aborted || wish === 'replace' ? 'leaving' : (hindrance ?? 'leaving')
      answer({ refusal })
      socket.end()
      return refusal === 'leaving' ? end() : undefined
    }
    links.get(client)?.destroy()
    links.set(client, socket)
    answer({ instance, home: homedir() })
    const gone = new AbortController()
    const { port, ended } = lines.messages()
    const stop = serve(
      port,
      linkedHost(host, gone.signal, () => environment.then(() => unsaid.splice(0))),
    )
    await ended
    stop()
    gone.abort()
    socket.destroy()
    if (links.get(client) === socket) links.delete(client)
    lastUsedAt = Date.now()
    await endIfIdle()
  }

  /** It stays as long as an idle session does, for a quick return. */
  async function endIfIdle(): Promise<void> {
    const now = await states()
    const idleMs = host.settings().idleMinutes * 60_000
    clearTimeout(timer)
    if (links.size > 0) return
    if (now.some((state) => isBusy(state) && state.requests.length === 0)) lastUsedAt = Date.now()
    const isNeeded = now.some(({ requests, messages }) => requests.length + messages.length > 0)
    if (Date.now() - lastUsedAt > (isNeeded ? neededMs : idleMs)) await end()
    else timer = setTimeout(() => void endIfIdle(), idleMs / 10)
  }

  rmSync(socketName, { force: true })
  createServer((socket) => void welcome(socket).catch(() => socket.destroy())).listen(socketName)
  void endIfIdle()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end())
  // One link's trouble must not stop every turn.
  process.on('uncaughtException', console.error)
  sweep().catch(console.error)
}

/** SQLite's is the one lock of the system's that Node can take, and it ends with the process. */
function takeLock(): DatabaseSync | undefined {
  const lock = new DatabaseSync(join(runFolder, 'host.lock'))
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
    return lock
  } catch (error) {
    if (/database is locked/.test(String(error))) return undefined
    throw error
  }
}

function linkedHost(shared: SharedHost, gone: AbortSignal, unsaid: () => Promise<Problem[]>): FarHost {
  const host = shared.join(gone)
  return {
    async call(name, input) {
      if (!Object.hasOwn(calls, name)) throw new Failure({ key: 'desktop.refusedCall' })
      const parsed = calls[name as keyof typeof calls].input.parse(input)
      return host.call(name as HostCallName, parsed as never)
    },
    listen(listener) {
      void unsaid().then((problems) => problems.forEach((payload) => listener({ name: 'host.problem', payload })))
      return host.listen(listener)
    },
  }
}

/** Each link touches the builds that it uses. */
async function sweep(): Promise<void> {
  for (const name of await readdir(home)) {
    const keptMs = /^(app|node)-/.test(name) ? 30 * dayMs : name.startsWith('partial-') ? dayMs : Infinity
    const path = join(home, name)
    if (Date.now() - (await stat(path)).mtimeMs > keptMs) await rm(path, { recursive: true, force: true })
  }
}
