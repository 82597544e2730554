/** One session that the stand-in has open: its lock, and its log written in batches as dsh writes it. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { directoryOf, frameOf, logName, readLog } from './files.ts'
import { RowMaker } from './rows.ts'

export const dshHome = process.env.DSH_HOME?.trim() || join(homedir(), '.dsh')

const batchMilliseconds = 200

/** What plugins have asked to hear, by event name. */
export const listeners: Record<string, ((...values) => void)[]> = {}

export function announce(event: string, ...values): void {
  for (const listener of listeners[event] ?? []) listener(...values)
}

/** Takes a real flock(2), which Node cannot, in a child that ends with this process. Gives the way to let go. */
export async function takeLock(directory: string, id: string): Promise<() => Promise<unknown>> {
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  const script = 'open F, ">>", $ARGV[0] and flock F, 6 or exit 1; $| = 1; print "\\n"; <STDIN>'
  const holder = spawn('perl', ['-e', script, join(directory, 'session.lock')], { env: { PATH: process.env.PATH } })
  const exited = once(holder, 'exit')
  const held = await Promise.race([once(holder.stdout, 'data').then(() => true), exited.then(() => false)])
  if (!held) throw new Error(`session "${id}" is already owned by an active write handle`)
  return () => (holder.stdin.end(), exited)
}

export class Session {
  readonly rows = new RowMaker()
  readonly header
  readonly id: string
  turn?: { stop: AbortController; done: Promise<unknown> }
  readonly #path: string
  readonly #release: () => Promise<unknown>
  #timer?: NodeJS.Timeout

  constructor(header, release: () => Promise<unknown>) {
    this.header = header
    this.id = header.id
    this.#release = release
    this.#path = join(directoryOf(dshHome, header), logName(4))
    this.rows.onRow = (row) => {
      this.#timer ??= setTimeout(() => this.flush(), batchMilliseconds)
      announce('session/event', this, row)
    }
  }

  static async create(header): Promise<Session> {
    const session = new Session(header, await takeLock(directoryOf(dshHome, header), header.id))
    const preset = process.env.DSH_PERMISSION_MODE ?? 'workspace-write'
    session.rows.add('permission/preset', { preset })
    session.rows.add('sandbox/mode', { mode: preset })
    session.#publish(session.rows.take())
    return session
  }

  /** An older generation is left as it is, and a current one is published beside it. */
  static async resume({ header, path }): Promise<Session> {
    const session = new Session({ isSeeded: false, ...header, version: 4 }, await takeLock(dirname(path), header.id))
    try {
      const logged = readLog(path).slice(1)
      const earlier = header.version === 4 ? logged : logged.map(migrated)
      if (header.version !== 4) session.#publish(earlier)
      const { rows } = session
      const last = (type: string) => earlier.findLast((row) => row.type === type)?.data
      rows.seq = earlier.length
      rows.turn = last('turn/start')?.turn ?? 0
      rows.route = last('request/header')?.header.config ?? rows.route
      if (rows.turn > (last('turn/end')?.turn ?? 0)) rows.endTurn({ kind: 'interrupted' })
      rows.add('session/end-seed', {})
      return session
    } catch (error) {
      await session.#release()
      throw error
    }
  }

  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.rows.pending.length > 0) appendFileSync(this.#path, frameOf(this.rows.take()))
  }

  async close(): Promise<void> {
    this.turn?.stop.abort({ kind: 'disposed' })
    await this.turn?.done
    this.flush()
    await this.#release()
  }

  #publish(rows: object[]): void {
    writeFileSync(`${this.#path}.tmp`, Buffer.concat([frameOf([this.header]), frameOf(rows)]), { mode: 0o600 })
    renameSync(`${this.#path}.tmp`, this.#path)
  }
}

/** v3 nests a tool's result in a user message, and wraps every injected source as `plugin`. */
function migrated(row, seq: number) {
  const message = row.data?.message ?? row.data
  if (message?.source?.kind === 'plugin') message.source = { kind: `plugin:${message.source.plugin}` }
  const [nested] = message?.content ?? []
  if (nested?.type === 'tool-result') {
    Object.assign(message, {
      role: 'tool',
      toolCallId: nested.toolCallId,
      content: nested.content,
      isError: nested.isError,
    })
  }
  return { ...row, seq }
}
