/** The sessions of one source that some program has open, and what each is doing. Nothing here rejects. */
import { isDeepStrictEqual } from 'node:util'
import { foldRows } from '../../../shared/fold'
import { doingIn, isAtWork, isOfTurn, type Presence, type Program } from '../../../shared/presence'
import { known, type Row } from '../../../shared/rows'
import { localRef } from '../../../shared/session'
import type { Holder, StoredSession } from '../agents/source'
import { coalesce } from '../pacing'
import { processOf, startTime } from '../processes/running'
import { surroundingsOf } from '../processes/surroundings'
import { presenceOf } from './presence'
import type { StoredList } from './stored-list'

/** In characters: the last step of a turn, and the same with all that an agent logs around it. */
const stepBudget = { usual: 16_000, most: 1_000_000 }
/** A program's death has no event, and the poll for it slows down on a busy thread. */
const longestUnseenMs = 5000
const mostSubagents = 8
/** However much is being written, the looks take a small share of a core. */
const restMs = { news: 60, hints: 500 }

interface Listener {
  heldChanged(sessionId: string): void
  presencesChanged(): void
}

type Judged = Holder & Pick<Program, 'isExclusive'>

/** A presence, and what it was made from. */
interface Seen {
  holder: Holder
  listed?: StoredSession
  revision: string
  rows: Row[]
  /** The ids of its last subagents, once a wait has needed them. */
  subagents?: string[]
  presence: Presence
}

export class Holdings {
  held = new Set<string>()
  presences: Presence[] = []
  /** Asks who holds what, and then looks at each. */
  readonly look = async () => {
    await this.check()
    return this.#update()
  }
  /** For a change among the holders. */
  readonly lookSoon = coalesce(this.look, restMs.news)
  /** For a change that only might mean one. */
  readonly lookLater = coalesce(this.look, restMs.hints)
  readonly #update = coalesce(() => this.#seeAll())
  readonly #updateSoon = coalesce(this.#update, restMs.news)
  readonly #list: StoredList
  readonly #listener: Listener
  readonly #signal: AbortSignal
  readonly #written = new Set<string>()
  #holders: Holder[] = []
  #seen = new Map<string, Seen>()
  #review?: NodeJS.Timeout

  constructor(list: StoredList, listener: Listener, signal: AbortSignal) {
    this.#list = list
    this.#listener = listener
    this.#signal = signal
    signal.addEventListener('abort', () => clearTimeout(this.#review))
  }

  /** Finds out only who holds what. */
  async check(): Promise<void> {
    const holders = (await this.#list.source.holders?.().catch(() => [])) ?? []
    const held = new Set(holders.map(({ sessionId }) => sessionId))
    const changed = held.symmetricDifference(this.held)
    this.held = held
    this.#holders = holders
    for (const sessionId of changed) this.#listener.heldChanged(sessionId)
  }

  /** Does not rely on having been told of every change. */
  lookAnew(): Promise<void> {
    for (const sessionId of this.#seen.keys()) this.#written.add(sessionId)
    return this.look()
  }

  knows(sessionId: string): boolean {
    return this.#seen.has(sessionId)
  }

  /** The session's log has changed. */
  written(sessionId: string): Promise<void> {
    this.#written.add(sessionId)
    return this.#updateSoon()
  }

  async #seeAll(): Promise<void> {
    const { source, entries } = this.#list
    const plain = this.#holders
    if (plain.length + this.presences.length === 0) return
    const observed = (await source.observe?.(plain).catch(() => undefined)) ?? plain
    // Only a listed session is read, since it is slow to find that one does not exist.
    const holders = observed
      .filter(({ sessionId }) => entries.get(sessionId)?.summary)
      .sort((a, b) => weightOf(a) - weightOf(b))
    const byPid = Map.groupBy(holders, ({ pid }) => pid)
    const seen = new Map<string, Seen>()
    // Of two programs that have one session, the one that is at work counts, or else the one that a person is at.
    for (const [sessionId, holder] of new Map(holders.map((each) => [each.sessionId, each]))) {
      const isExclusive = !holder.isGuess && byPid.get(holder.pid)?.length === 1
      const now = await this.#see({ ...holder, isExclusive }).catch(() => this.#seen.get(sessionId))
      if (now) seen.set(sessionId, now)
    }
    const presences = Array.from(seen.values(), ({ presence }) => presence)
    const isSame =
      presences.length === this.presences.length && presences.every((each, index) => each === this.presences[index])
    this.#seen = seen
    this.presences = presences
    clearTimeout(this.#review)
    const reviewAt = Math.min(...holders.map((holder) => holder.reviewAt ?? Infinity))
    const dueMs = Math.min(reviewAt - Date.now(), presences.some(isAtWork) ? longestUnseenMs : Infinity)
    if (dueMs < Infinity && !this.#signal.aborted) this.#review = setTimeout(() => void this.lookSoon(), dueMs).unref()
    if (!isSame) this.#listener.presencesChanged()
  }

  /** Reads the log only if it has changed, or if its holder has, who may have been quicker than the news of it. */
  async #see(holder: Judged): Promise<Seen | undefined> {
    const { sessionId } = holder
    const { agent, source, entries } = this.#list
    const earlier = this.#seen.get(sessionId)
    const listed = entries.get(sessionId)?.session
    const isWritten = this.#written.delete(sessionId) || listed !== earlier?.listed
    if (!isWritten && !lacksCall(earlier?.presence) && isDeepStrictEqual(holder, earlier?.holder)) return earlier
    const session = await source.locate(sessionId, listed)
    if (!session) return undefined
    const { revision } = session
    const unchanged = revision === earlier?.revision ? earlier : undefined
    const rows = unchanged?.rows ?? (await this.#tailOf(session))
    const presence = presenceOf(localRef(agent, sessionId), { holder, rows, ...(await programOf(holder)) })
    const subagents = lacksCall(presence) ? (unchanged?.subagents ?? (await this.#subagentsOf(session))) : undefined
    const call = subagents && (await this.#waitingCall(subagents))
    const whole = call ? { ...presence, call } : presence
    return {
      holder,
      listed,
      revision,
      rows,
      subagents,
      presence: isDeepStrictEqual(whole, earlier?.presence) && earlier ? earlier.presence : whole,
    }
  }

  async #subagentsOf(session: StoredSession): Promise<string[]> {
    const rows = foldRows((await this.#list.source.page(session, undefined, stepBudget.most)).items)
    return rows.flatMap((row) => (row.type === 'tool_call' && row.childSessionId) || []).slice(-mostSubagents)
  }

  async #waitingCall(subagents: string[]): Promise<Presence['call']> {
    for (const id of subagents) {
      const child = await this.#list.source.locate(id)
      const { call } = child ? doingIn(await this.#tailOf(child), 'waiting') : {}
      if (call) return call
    }
    return undefined
  }

  async #tailOf(session: StoredSession): Promise<Row[]> {
    const read = async (budget: number) => foldRows((await this.#list.source.page(session, undefined, budget)).items)
    const rows = await read(stepBudget.usual)
    // A result alone does not say what its call was.
    const isWhole = rows.some((row) => isOfTurn(row) && (row.type !== 'tool_call' || row.kind !== undefined))
    return isWhole ? rows : read(stepBudget.most)
  }
}

/** It may be a subagent that has asked. */
function lacksCall(presence: Presence | undefined): boolean {
  return presence?.status === 'waiting' && (presence.call?.kind ?? 'subagent') === 'subagent'
}

function weightOf({ status = 'idle', kind }: Holder): number {
  return ['idle', 'working', 'waiting'].indexOf(status) * 2 + Number(kind !== 'script')
}

async function programOf(holder: Judged): Promise<{ program: Program; startedAt?: number }> {
  const row = holder.pid === undefined ? undefined : await processOf(holder.pid)
  const kind = holder.kind ?? (row && !row.tty ? 'app' : 'terminal')
  if (!row || kind === 'server') return { program: { kind }, startedAt: row && startTime(row) }
  const { pid, started, tty } = row
  const { isGuess, isExclusive } = holder
  const program = known({
    kind,
    within: await surroundingsOf(row),
    tty,
    process: { pid, started },
    isGuess,
    isExclusive,
  })
  return { program, startedAt: startTime(row) }
}
