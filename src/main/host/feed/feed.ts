/**
 * The rows of one connected session. It alone chooses between logged and live rows, and matches one to the other.
 *
 * - Turns up to `position` come from the log, and later ones from `items`.
 * - The log is read alongside. A live row that has another id there is given that as its `logId`.
 * - A message is `taken` once the log has it. One that the log still lacks after its turn is dropped, with its row.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { commandOf, type Outgoing } from '../../../shared/live'
import { type Cursor, type HistoryItem, type Page, type StopReason, textOf } from '../../../shared/items'
import { type Row, type RowId, rowId, rowOf, type TurnResultRow, type UserRow } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { ItemRecord } from '../acp/record'
import type { MergerContext, LiveMerger } from '../agents/adapter'
import type { Library } from '../library/library'
import { limits } from '../limits'
import { holdsWithin } from '../waiting'
import { LogReader } from './log-reader'
import { isReply, type Match, Prompts } from './prompts'
import { WireFirst } from './wire-first'

/** Earlier turns come from the log, up to `position`. Without a position, `items` is the whole session. */
export interface LiveRecord {
  position?: Cursor
  /** One whole item a row. Each read builds the list anew. */
  readonly items: HistoryItem[]
  rows(): Row[]
}

export interface FeedListener {
  items(items: HistoryItem[]): void
  /** Rows have left the record or changed places. */
  rewritten(): void
  taken(id: string, logged?: UserRow): void
  /** More of the log has been read. */
  read(): void
}

interface FeedOptions {
  library: Library
  ref: SessionRef
  record: ItemRecord & LiveRecord
  /** The end of the log when the session was opened. Undefined while there is none. */
  logEnd?: Cursor
  /** Rejoin can read this agent's logs. */
  keepsLog: boolean
  losesOutput?: boolean
  /** For an agent whose log tells more than its wire. */
  merge?(context: Pick<MergerContext, 'show' | 'afterLog'>): LiveMerger
}

export interface TurnOutcome {
  /** The id of the turn's prompt. */
  id: string
  reason: StopReason
  /** False when the agent never began on it. */
  accepted: boolean
  /** The model has answered, and not just the adapter or a hook. */
  replied: boolean
}

export class Feed {
  readonly record: ItemRecord & LiveRecord
  /** How the log says that the latest turn ended. */
  loggedResult?: TurnResultRow
  readonly #listener: FeedListener
  readonly #log?: LogReader
  readonly #merger: LiveMerger
  readonly #logLeads: boolean
  readonly #prompts = new Prompts()
  readonly #openedAt = Date.now()
  /** The logged prompts and turn results that have been dealt with. */
  #seen = new Set<RowId>()
  /** The live id of the latest reply or prompt that the log has. */
  #lastLogged?: RowId
  /** The ids of the running turn's prompt and steers. */
  #turn: string[] = []
  /** What waits for the log to be read. */
  #held?: Promise<void>
  #closed = false

  constructor({ library, ref, record, logEnd, keepsLog, losesOutput, merge }: FeedOptions, listener: FeedListener) {
    this.record = record
    this.#listener = listener
    this.#logLeads = merge !== undefined
    this.#merger =
      merge?.({ show: (work) => this.#inOrder(work, false), afterLog: (work) => this.#inOrder(work, true) }) ??
      new WireFirst(losesOutput)
    const reading = { added: (items: HistoryItem[]) => this.#read(items), replaced: (page: Page) => this.#rebase(page) }
    this.#log = keepsLog ? new LogReader(library, ref, logEnd, reading) : undefined
  }

  get hasLog(): boolean {
    return this.#log?.hasLog === true
  }

  /** No turn runs, and every message of the earlier ones is accounted for. */
  get isSettled(): boolean {
    return this.#turn.length === 0 && this.#prompts.awaited.length === 0
  }

  /** Whether the log has a turn that the agent knows nothing of. It can tell only between turns. */
  get isOvertaken(): boolean {
    this.#claim()
    return this.#prompts.hasForeignTurn
  }

  /** Resolves once all that either source has said so far is in the record. */
  async catchUp(): Promise<void> {
    await Promise.all([this.#log?.catchUp(), this.#held])
  }

  /** Resolves once all that the wire has said so far is in the record. */
  async shown(): Promise<void> {
    await this.#held
  }

  /** A message is going to the agent. The first begins a turn, and later ones steer it. */
  expect(message: Outgoing): void {
    if (this.#turn.push(message.id) === 1) this.loggedResult = undefined
    this.#prompts.expect(message)
    if (this.#log && this.#turn.length === 1) void this.#awaitLog()
  }

  take(items: HistoryItem[]): void {
    const afterLog = this.#logLeads && items.some(({ type }) => type !== 'user')
    this.#inOrder(() => items.flatMap((item) => this.#merger.fromWire(item)), afterLog)
    // Of an agent without a log, its beginning to work is all that can be known.
    if (!this.#log && this.#turn[0] && items.some(isWork)) this.#accept(this.#turn[0])
  }

  /** The wire has ended the turn. Gives the ids of its messages, once the rows of its end are in the record. */
  async endTurn(): Promise<string[]> {
    if (this.#logLeads) await this.#readUntil(() => !this.#merger.isBehind)
    this.#show(this.#merger.endTurn())
    return this.#turn.splice(0)
  }

  /**
   * Decides on messages whose turn is over, and gives those that were dropped. A living agent writes its log a moment
   * after it answers, and is given that time. `ending` is there once it is being ended, and resolves when it has been.
   */
  async dropped(ids: string[], turn: TurnOutcome, ending: () => Promise<void> | undefined): Promise<string[]> {
    const pending = () => this.#prompts.awaited.filter(({ id }) => ids.includes(id))
    if (this.#log && pending().length > 0) {
      await this.#readUntil(() => pending().length === 0 || ending() !== undefined)
      await ending()?.then(() => this.catchUp())
    }
    return pending().flatMap(({ id, blocks }) => {
      // Some commands are never logged. And where the log cannot be asked, or is not understood, the agent's word has to do.
      const isUnread = !this.hasLog || (turn.replied && id === turn.id && ending() === undefined)
      const isDone = turn.reason === 'completed' && (isUnread || commandOf(textOf(blocks)) !== undefined)
      if (turn.accepted && (isDone || (!this.#log && id === turn.id))) this.#accept(id)
      else if (this.withdraw(id)) return id
      return []
    })
  }

  rowsSince(promptId: string): Row[] {
    const rows = this.record.rows()
    return rows.slice(rows.findLastIndex(({ type, id }) => type === 'user' && id === promptId) + 1)
  }

  /** Takes back a prompt that the agent has refused, as far as the log allows. Gives the log's words for the cause. */
  async refuse(id: string): Promise<string | undefined> {
    await this.#readUntil(() => !this.hasLog || this.loggedResult !== undefined)
    this.record.remove([`turn_result:${id}`])
    if (!this.withdraw(id)) this.#listener.rewritten()
    const { detail, values } = this.loggedResult?.problem ?? {}
    return detail ?? values?.cause?.toString()
  }

  /** Takes back a message that the agent has not kept. False if that has been decided already. */
  withdraw(id: string): boolean {
    if (!this.#prompts.forget(id)) return false
    this.record.remove([`user:${id}`, `turn_result:${id}`])
    this.#listener.rewritten()
    return true
  }

  async close(): Promise<void> {
    await this.catchUp()
    this.#closed = true
    this.#merger.close()
    this.#log?.close()
  }

  async #readUntil(condition: () => boolean): Promise<void> {
    await holdsWithin(limits.logging, async () => {
      await this.catchUp()
      this.#claim()
      return condition()
    })
  }

  /** A log that does not exist cannot be watched. */
  async #awaitLog(): Promise<void> {
    while (!this.hasLog && this.#turn.length > 0 && !this.#closed) {
      await sleep(limits.logPoll, undefined, { ref: false })
      await this.#log?.catchUp()
    }
  }

  /** Where the log has rows that the wire lacks, it is read first, so that those keep their place. */
  #inOrder(work: () => HistoryItem[], afterLog: boolean): void {
    if (!afterLog && !this.#held) return this.#show(work())
    const held: Promise<void> = Promise.all([this.#held, afterLog ? this.#log?.catchUp() : undefined]).then(() => {
      if (this.#held === held) this.#held = undefined
      this.#show(work())
    })
    this.#held = held
  }

  #read(items: HistoryItem[]): void {
    const shown: HistoryItem[] = []
    for (const item of items) {
      const row = item.parent === undefined ? rowOf(item) : undefined
      if (row && this.#isRepeat(row)) continue
      const match = row && this.#prompts.read(row)
      if (match) {
        this.#show(shown.splice(0))
        this.#lastLogged = this.#matched(match, this.#lastLogged)
      } else shown.push(...this.#merger.fromLog(item))
      if (row?.type === 'turn_result') this.loggedResult = row
      if (row && isReply(row)) this.#lastLogged = rowId(row)
    }
    this.#show(shown)
    this.#claim()
    this.#listener.read()
  }

  /** All but the running turn now comes from the log. */
  #rebase({ items, end }: Page): void {
    this.#read(items.slice(items.findLastIndex(({ at = Infinity }) => at < this.#openedAt) + 1))
    this.#seen = new Set(items.flatMap((item) => rowOf(item) ?? []).map(rowId))
    const awaited = new Set(this.#prompts.awaited.map(({ id }) => id))
    const rows = this.record.rows()
    const start = rows.findIndex(({ type, id }) => type === 'user' && id === this.#turn[0])
    const isLogged = (row: Row, index: number) =>
      row.type === 'user' && row.parent === undefined ? !awaited.has(row.id) : start < 0 || index < start
    this.record.remove(rows.filter(isLogged).map(rowId))
    this.record.position = end
    this.#listener.rewritten()
  }

  #isRepeat(row: Row): boolean {
    if (row.type !== 'user' && row.type !== 'turn_result') return false
    const isRepeat = this.#seen.has(rowId(row))
    this.#seen.add(rowId(row))
    return isRepeat
  }

  #claim(): void {
    for (const match of this.#prompts.claimByReplies((id) => this.record.row(id) !== undefined)) this.#matched(match)
  }

  /** A steer is shown when it is sent, and belongs where the agent took it: after the row before it in the log. */
  #matched({ sent, logged }: Match, after?: RowId): RowId {
    const [id = '', ...joined] = sent.map((message) => message.id)
    const row: UserRow = { type: 'user', id, blocks: sent.flatMap(({ blocks }) => blocks), logId: logged.id }
    this.#inOrder(() => [row], false)
    this.record.remove(joined.map((other): RowId => `user:${other}`))
    const hasMoved = after !== undefined && this.record.moveAfter(rowId(row), after)
    if (hasMoved || joined.length > 0) this.#listener.rewritten()
    for (const message of sent) this.#listener.taken(message.id, logged)
    return rowId(row)
  }

  #accept(id: string): void {
    if (this.#prompts.forget(id)) this.#listener.taken(id)
  }

  #show(items: HistoryItem[]): void {
    if (items.length === 0) return
    this.record.add(items)
    this.#listener.items(items)
  }
}

export function isWork(item: HistoryItem): boolean {
  return item.type === 'event' && !['plan', 'usage', 'notice', 'turn_result'].includes(item.event.type)
}
