/**
 * One pass over one session's log. Each `advance` reads only what was appended since the last.
 *
 * A large log is read whole only for the Context tab, or for a task stack that its end shows it to have. A row is
 * forgotten by a compaction that comes after it, so a pass for the transcript's marks starts at the loaded rows.
 */
import { setImmediate as breathe } from 'node:timers/promises'
import { foldRows } from '../../../shared/fold'
import { type Instructions, noTasks, type TaskStack } from '../../../shared/inspector/facts'
import type { Need, Subject as Named } from '../../../shared/ipc/inspector'
import type { Cursor, HistoryItem } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { type Row, rowId } from '../../../shared/rows'
import type { SessionSummary } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import { builtInAgent, builtInAgents } from '../agents'
import type { ContextReader, ContextSource } from '../agents/context'
import { unknown } from '../agents/context/disk'
import { Ledger } from '../agents/context/ledger'
import type { SessionSource, StoredSession } from '../agents/source'
import type { Environment } from '../environment'
import { movedRow } from './moved-rows'

export type Subject = Named & Pick<SessionSummary, 'moves'>

const taskSearchBytes = 2 * 1024 * 1024

export const usualFiles = [...new Set(builtInAgents.flatMap(({ context }) => context?.instructionFile ?? []))].sort()

export class Pass {
  ledger = new Ledger()
  /** The session's revision when it was last read to its end. */
  readAt?: string
  readonly #subject: Subject
  readonly #environment: Environment
  readonly #reads = new TaskQueue()
  #source?: SessionSource
  #reader?: ContextReader
  #session?: StoredSession
  /** Undefined is the start of the log. */
  #start?: Cursor
  #cursor?: Cursor
  /** The session's revision when its end last showed no tasks. */
  #tasklessAt?: string

  /** `environment` is that of the subject's agent. */
  constructor(subject: Subject, environment: Environment) {
    this.#subject = subject
    this.#environment = environment
  }

  /** Catches up with the log, after any call that is still doing so. An aborted call's work is taken up by the next. */
  advance(signal?: AbortSignal, need: Need = 'all', loadedFrom?: Cursor): Promise<void> {
    return this.#reads.run(() => this.#read(signal, need, loadedFrom))
  }

  async #read(signal: AbortSignal | undefined, need: Need, loadedFrom: Cursor | undefined): Promise<void> {
    const { context, source } = builtInAgent(this.#subject.agent) ?? {}
    this.#source ??= await source?.(this.#environment)
    const session = await this.#source?.locate(this.#subject.sessionId, this.#session)
    if (!context || !session) return
    this.#session = session
    const whole =
      need === 'all' ||
      (this.#reader && this.#start === undefined) ||
      !session.isLarge ||
      (await this.#showsTasks(context, session))
    if (!whole && need === 'tasks') return
    const start = whole ? undefined : loadedFrom
    if (start !== this.#start) this.#restart(start)
    if (session.revision === this.readAt) return
    const { createContextReader } = await context.load()
    for (let more = true; more; await breathe()) {
      signal?.throwIfAborted()
      this.#reader ??= createContextReader(this.ledger, this.#environment)
      const batch = await this.#reader.rowsAfter(session, this.#cursor)
      if (batch === 'stale') {
        if (this.#cursor === undefined) throw new Failure({ key: 'logs.changed' })
        this.#restart(this.#cursor === this.#start ? undefined : this.#start)
        continue
      }
      for (const { row, items } of batch.rows) {
        const mapped = this.ledger.note(items, this.#cursor)
        if (row) this.#reader.take(movedRow(row, this.#subject.moves), mapped)
      }
      this.#cursor = batch.end
      more = batch.more
    }
    this.readAt = session.revision
  }

  async #showsTasks({ taskSigns }: ContextSource, session: StoredSession): Promise<boolean> {
    if (!taskSigns || session.revision === this.#tasklessAt) return false
    // Later looks need to cover only what was appended.
    const page = await this.#source?.page(session, undefined, this.#tasklessAt ? undefined : taskSearchBytes)
    if (page?.items.some((item) => taskSigns.test(nameOf(item)))) return true
    this.#tasklessAt = session.revision
    return false
  }

  #restart(start: Cursor | undefined): void {
    this.ledger = new Ledger()
    this.#start = this.#cursor = start
    this.#reader = this.readAt = undefined
  }

  async instructions(): Promise<Instructions> {
    if (!this.#reader) return unknown('inspector.unknown.noLog')
    return this.#subject.cwd ? this.#reader.instructions(this.#subject.cwd) : unknown('inspector.unknown.noFolder')
  }

  tasks(): TaskStack {
    return (this.#start === undefined && this.#reader?.tasks?.()) || noTasks
  }

  /** Reads one message again, whole. */
  async row(id: string): Promise<Row> {
    // A batch that has grown since overlaps the next, which is harmless: history holds whole values only.
    const items: HistoryItem[][] = []
    for (const from of this.ledger.rows.batchesOf(id)) {
      const batch = this.#session && (await this.#reader?.rowsAfter(this.#session, from))
      if (batch && batch !== 'stale') items.push(batch.rows.flatMap((row) => row.items))
    }
    const row = foldRows(items.flat()).find((candidate) => rowId(candidate) === id)
    if (!row) throw new Failure({ key: 'inspector.gone' })
    return row
  }
}

export async function readInstructions(
  subject: Subject,
  environment: Environment,
  signal?: AbortSignal,
): Promise<Instructions> {
  const pass = new Pass(subject, environment)
  await pass.advance(signal)
  return pass.instructions()
}

function nameOf(item: HistoryItem): string {
  if (item.type === 'user') return ''
  const { event } = item
  return event.type === 'tool_call' ? (event.name ?? '') : event.type === 'injected' ? event.producer : ''
}
