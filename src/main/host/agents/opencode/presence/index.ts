/**
 * Who has which session open. OpenCode takes no lock, so that follows from what each process has logged.
 * A program has the session that it last worked on, or else the one that it was started with, and all that it is
 * still at work on. A server outlives its clients, so it has only the last kind.
 */
import { join } from 'node:path'
import { known } from '../../../../../shared/rows'
import type { Holder } from '../../source'
import type { Database, Snapshot } from '../database'
import { sessionRow } from '../sessions'
import { onWrite } from '../watch'
import { type Process, processesOf } from './processes'
import { type Run, RunLog } from './runs'
import { openTurnAt, progressOf } from './status'

const kinds = { terminal: undefined, script: 'script', app: 'app', server: 'app' } as const

export class Programs {
  readonly #database: Database
  readonly #log: RunLog
  /** By pid. */
  #runs = new Map<number, Run | undefined>()
  /** The holders as of the last look, which stand while no file and no process has changed. */
  #last?: { state: string; holders: Holder[] }
  /** The state of the files when no program ran. One that starts writes to them, so until then none is looked for. */
  #unusedAt?: string

  constructor(database: Database, dataFolder: string) {
    this.#database = database
    this.#log = new RunLog(join(dataFolder, 'log/opencode.log'))
  }

  async holders(): Promise<Holder[]> {
    const database = this.#database
    const files = `${database.state} ${this.#log.state}`
    if (!database.exists || files === this.#unusedAt) return []
    const processes = await processesOf(database.path, this.#log.path)
    this.#unusedAt = processes.length === 0 ? files : undefined
    if (processes.length === 0) return []
    const state = JSON.stringify([files, processes])
    if (state === this.#last?.state) return this.#last.holders
    this.#runs = new Map(processes.map(({ pid, logOffsets }) => [pid, this.#log.runsAt(logOffsets).find(Boolean)]))
    const holders = database.read((snapshot) => processes.flatMap((process) => this.#heldBy(snapshot, process)))
    this.#last = { state, holders }
    return holders
  }

  observe(holders: Holder[]): Holder[] {
    if (holders.length === 0) return holders
    return this.#database.read((snapshot) =>
      holders.map((holder) => ({
        ...holder,
        ...progressOf(snapshot, holder.sessionId, this.#runs.get(holder.pid ?? 0)),
      })),
    )
  }

  watch(changed: () => void, signal: AbortSignal): void {
    onWrite(this.#log, changed, signal)
  }

  #heldBy(snapshot: Snapshot, process: Process): Holder[] {
    const { pid, role } = process
    const run = this.#runs.get(pid)
    const ids = [...(run?.sessions.keys() ?? [])].filter((id) => sessionRow(snapshot, id)?.parentId === null)
    // The turn that is open may be another program's.
    const isAtWork = (id: string) => (run?.sessions.get(id) ?? 0) >= (openTurnAt(snapshot, id) ?? Infinity)
    const held = ids.filter((id) => (role !== 'server' && id === ids.at(-1)) || isAtWork(id))
    const opened = ids.length === 0 && role !== 'server' ? openedBy(snapshot, process) : []
    return [...held.map((sessionId) => ({ sessionId })), ...opened].map((holder) =>
      known({ ...holder, pid, kind: kinds[role] }),
    )
  }
}

function openedBy(snapshot: Snapshot, { opened, startedAt }: Process): Holder[] {
  if (!opened || 'sessionId' in opened) return opened ? [opened] : []
  const latest = snapshot.get<{ sessionId: string }>(
    `SELECT id AS sessionId FROM session WHERE directory = ? AND parent_id IS NULL AND time_created < ?
     ORDER BY time_updated DESC LIMIT 1`,
    opened.folder,
    startedAt,
  )
  return latest ? [{ sessionId: latest.sessionId, isGuess: true }] : []
}
