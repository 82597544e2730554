/**
 * One connection of a session to its agent, from opening to closing. It carries out the state machine's effects and
 * tells it what happens. It decides nothing about messages or phases, and is never used a second time.
 */
import type { Outgoing } from '../../../shared/live'
import { type Cursor, type HistoryItem, textOf } from '../../../shared/items'
import { type Problem, settle, toProblem, unwrap } from '../../../shared/problem'
import type { UserRow } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import { withFixedMode } from '../acp/options'
import type { Pool } from '../acp/pool'
import type { CrashedTurns } from '../feed/crashed-turns'
import { Feed } from '../feed/feed'
import type { Library } from '../library/library'
import { limits } from '../limits'
import { holdsWithin, settlesWithin } from '../waiting'
import type { AgentSession } from './agent-session'
import type { Effect, Event } from './machine/types'
import { type Opened, openStored, type Place, requireFolder } from './opening'
import type { BeginTurn, RecordedTurn, Recorder } from './recorder'
import type { Released } from './released'
import { setupOf } from './setup'
import { workIn } from './turn-work'
import { Writers } from './writers'

export interface ConnectionContext {
  library: Library
  pool: Pool
  released: Released
  crashes: CrashedTurns
  recorder?: Recorder
  placeOf(agent: string, cwd: string, signal: AbortSignal): Place
  folderOf(ref: SessionRef): Promise<string>
  makeRoom(ref: SessionRef): Promise<void>
}

export interface ConnectionOwner {
  tell(event: Event): void
  items(items: HistoryItem[]): void
  /** The session's rows have to be read again. */
  rewritten(): void
}

/** A session that is open in its adapter. */
export interface Started extends Opened {
  /** Where its log ended before it was opened. Undefined while there is none. */
  logEnd?: Cursor
}

export class Connection {
  session?: AgentSession
  feed?: Feed
  readonly #context: ConnectionContext
  readonly #ref: SessionRef
  readonly #owner: ConnectionOwner
  readonly #writers: Writers
  readonly #wanted = new AbortController()
  readonly #opening: Promise<void>
  /** Turns whose messages are not all accounted for. */
  readonly #turns = new Set<Promise<void>>()
  /** From the latest check. */
  #beginTurn?: BeginTurn
  #recorded?: RecordedTurn
  #crashedInTurn = false
  /** Resolves once the agent can write no more. */
  #ending?: Promise<void>

  /** `from` is a session that is open already, or else what an agent without a history showed last time. */
  constructor(context: ConnectionContext, ref: SessionRef, owner: ConnectionOwner, from?: Started | HistoryItem[]) {
    this.#context = context
    this.#ref = ref
    this.#owner = owner
    this.#writers = new Writers(context.library, context.pool.trees, ref)
    this.#opening = (!from || Array.isArray(from) ? this.#open(from) : Promise.resolve(from))
      .then((started) => this.#start(started))
      .catch((error: unknown) => owner.tell({ type: 'lost', problem: toProblem(error) }))
  }

  carryOut(effect: Effect): void {
    const { session, feed } = this
    if (!session || !feed) return
    switch (effect.type) {
      case 'check':
        return this.#report('checked', () => this.#check(session, feed))
      case 'setOption':
        return this.#report('optionSet', () => session.setOption(effect.option.id, effect.option.value))
      case 'prompt': {
        const turn = this.#runTurn(session, feed, effect.message).finally(() => this.#turns.delete(turn))
        return void this.#turns.add(turn)
      }
      case 'steer':
        return void this.#steer(session, feed, effect.message)
      case 'reply':
        return session.requests.reply(effect.id, effect.answer)
      case 'cancel':
        return session.cancel()
    }
  }

  /** Tells whether another program has the session open too. */
  async lookForOthers(): Promise<void> {
    const shared = (await this.#writers.stranger().catch(() => undefined)) !== undefined
    this.#owner.tell({ type: 'facts', facts: { shared } })
    // Its turns could be mistaken for Rejoin's.
    if (shared) this.#owner.tell({ type: 'outdated', cause: 'overtaken' })
  }

  /** With `remember`, the session comes back with the options that it has now. Gives what ended the adapter. */
  async close(remember: boolean): Promise<Problem | undefined> {
    this.#wanted.abort()
    await this.#opening
    const { session, feed } = this
    if (!session || !feed) return undefined
    await (this.#ending = this.#writers.untilLetGo(session.close(), session.adapter.agent.writesAsItExits))
    await settlesWithin(limits.terminate, Promise.all(this.#turns))
    await feed.close()
    if (this.#crashedInTurn && feed.loggedResult) this.#context.crashes.note(this.#ref, feed.loggedResult.id)
    const { cwd = '', options } = session.facts
    const setup = setupOf(options)
    if (remember && !(await this.#writers.hasChangedMode(setup.mode)))
      await this.#context.released.add(this.#ref, { at: Date.now(), cwd, setup })
    return session.endedBy
  }

  async #open(remembered?: HistoryItem[]): Promise<Started> {
    const { library, released } = this.#context
    const ref = this.#ref
    const cwd = await this.#context.folderOf(ref)
    const place = this.#context.placeOf(ref.agent, cwd, this.#wanted.signal)
    this.#owner.tell({ type: 'facts', facts: { cwd } })
    // A log that Rejoin cannot read may still be one that its agent can.
    const [position] = await Promise.all([library.end(ref).catch(() => undefined), this.#writers.refuseHolders()])
    if (position !== undefined && place.agent.unlocked)
      await this.#writers.refuseRunningTurn(released.get(ref)?.at ?? 0)
    const setup = await released.setup(ref)
    await this.#context.makeRoom(ref)
    return { ...(await openStored(place, { sessionId: ref.sessionId, setup, position, remembered })), logEnd: position }
  }

  async #start({ session, caveat, note, logEnd }: Started): Promise<void> {
    const { tell, items, rewritten } = this.#owner
    const { sessionId, record, adapter } = session
    const { losesOutput } = adapter.agent
    const Merger = await adapter.agent.merger?.()
    const { sidePipe } = adapter.process
    const hearSubagent = session.hearSubagent.bind(session)
    const source = { library: this.#context.library, ref: this.#ref, keepsLog: adapter.agent.source !== undefined }
    const feed = new Feed(
      {
        ...source,
        record,
        logEnd,
        losesOutput,
        merge: Merger && ((given) => new Merger({ ...given, sessionId, sidePipe, hearSubagent })),
      },
      { items, rewritten, taken: (id, logged) => this.#taken(id, logged), read: () => this.#audit() },
    )
    this.session = session
    this.feed = feed
    if (adapter.agent.unlocked) this.#writers.noteMode()
    rewritten()
    tell({ type: 'facts', facts: { ...session.facts, note } })
    // Before anything that the session has to tell, so that a message cannot meet an adapter that is ending.
    if (adapter.isRunning) tell({ type: 'connected', caveat })
    session.start({ tell, items: (more) => feed.take(more), shown: () => feed.shown() })
    if (Merger) void feed.catchUp()
    void this.#learnMode(session)
  }

  #report(type: 'checked' | 'optionSet', work: () => Promise<void>): void {
    void settle(work).then((outcome) => this.#owner.tell({ type, ...('problem' in outcome && outcome) }))
  }

  #taken(id: string, logged: UserRow | undefined): void {
    this.#recorded?.taken(id, logged?.id)
    this.#owner.tell({ type: 'taken', id, loggedAt: logged?.at })
  }

  /** The snapshot is taken alongside. If it outlasts the check by long, another writer has had time to come. */
  async #check(session: AgentSession, feed: Feed): Promise<void> {
    const preparing = this.#context.recorder?.prepare(this.#ref, session.facts.cwd ?? '')
    await this.#checkWriters(session, feed)
    const checkedAt = performance.now()
    this.#beginTurn = await preparing
    if (performance.now() - checkedAt > limits.holderPoll) await this.#checkWriters(session, feed)
  }

  async #checkWriters({ adapter, facts }: AgentSession, feed: Feed): Promise<void> {
    // The queue does not move on from a prompt that turns out to have been dropped.
    await Promise.all(this.#turns)
    if (!adapter.agent.unlocked) return requireFolder(facts.cwd ?? '')
    const [held, hasChangedMode] = await Promise.all([
      settle(() => this.#writers.refuseHolders()),
      this.#writers.hasChangedMode(setupOf(facts.options).mode),
      feed.catchUp(),
      requireFolder(facts.cwd ?? ''),
    ])
    if ('problem' in held || hasChangedMode || feed.isOvertaken)
      this.#owner.tell({ type: 'outdated', cause: 'overtaken' })
    unwrap(held)
  }

  /** Shows another program's turn at once. */
  #audit(): void {
    const { session, feed } = this
    if (!session?.adapter.agent.unlocked || !feed?.isSettled || !feed.isOvertaken) return
    this.#owner.tell({ type: 'outdated', cause: 'overtaken' })
  }

  async #runTurn(session: AgentSession, feed: Feed, message: Outgoing): Promise<void> {
    const { tell } = this.#owner
    const { id } = message
    feed.expect(message)
    const recorded = (this.#recorded = this.#beginTurn?.(message))
    const outcome = await session.prompt(message, recorded?.note)
    const { problem } = outcome
    const ids = await feed.endTurn()
    // An adapter can end a failed turn like any other.
    const reason =
      outcome.reason === 'completed' && feed.loggedResult?.stopReason === 'failed' ? 'failed' : outcome.reason
    if (reason === 'completed') await this.#followCommand(session, message)
    const isRefused = problem?.remedies?.includes('sign-in') === true
    const refusal = isRefused ? { ...problem, detail: (await feed.refuse(id)) ?? problem.detail } : undefined
    // Before the turn shows as over, so that the user's next edit is not taken for the agent's.
    await recorded?.end(workIn(feed.rowsSince(id), session.adapter.agent.source !== undefined))
    // An agent may read its login only when it starts. A session without a log could not be connected again.
    if (refusal && feed.hasLog) tell({ type: 'outdated', cause: 'spent' })
    this.#crashedInTurn = reason === 'failed' && session.endedBy !== undefined
    if (problem?.remedies?.includes('reconnect')) tell({ type: 'lost', problem })
    tell({ type: 'ended', reason, refusal })
    void this.#learnMode(session)
    const dropped = await feed.dropped(ids, outcome, () => this.#ending)
    if (dropped.length > 0) tell({ type: 'dropped', ids: dropped, problem: dropped.includes(id) ? problem : undefined })
    if (session.adapter.agent.unlocked) this.#writers.noteMode()
    this.#audit()
  }

  async #steer(session: AgentSession, feed: Feed, message: Outgoing): Promise<void> {
    feed.expect(message)
    if (!(await session.steer(message)) && feed.withdraw(message.id))
      this.#owner.tell({ type: 'declined', id: message.id })
  }

  async #followCommand(session: AgentSession, { blocks }: Outgoing): Promise<void> {
    const option = session.adapter.agent.optionSetBy?.(textOf(blocks))
    // The agent has refused a value that the adapter does not offer either.
    if (option) await settle(() => session.setOption(option.id, option.value))
  }

  async #learnMode(session: AgentSession): Promise<void> {
    if (!session.adapter.agent.logsMode) return
    await holdsWithin(limits.logging, async () => {
      const { mode } = await this.#context.library.setup(this.#ref).catch(() => ({ mode: undefined }))
      if (mode) session.learn({ options: withFixedMode(session.facts.options, mode) })
      return mode !== undefined || this.#wanted.signal.aborted
    })
  }
}
