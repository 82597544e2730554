/** All live sessions, and all else that takes an adapter. Failures are thrown as `Failure`s. */
import type { EventEmitter } from 'node:events'
import type { Abilities, LiveState } from '../../../shared/live'
import type { Handlers } from '../../../shared/ipc'
import type { chatCalls } from '../../../shared/ipc/chat'
import type { trustCalls } from '../../../shared/ipc/trust'
import { type Cursor, type HistoryItem, type Page, type StopReason } from '../../../shared/items'
import type { SessionKey, SessionRef, SessionSetup, SessionSummary } from '../../../shared/session'
import type { StateChange } from '../../../shared/state-change'
import type { LiveRecord } from '../feed/feed'
import type { ChosenModel } from '../host-data'
import type { Library } from '../library/library'
import type { LaunchHost } from '../processes/launch'
import type { TrustAnswers } from '../trust/trust'
import type { Recorder } from './recorder'

export interface LiveEvents {
  /** Without a state, the session has no connection and nothing of the user's to keep. */
  state: [ref: SessionRef, state: LiveState | undefined, change: StateChange]
  /** The session's rows have to be read again: its record has come or gone, or has lost rows. */
  rewritten: [ref: SessionRef]
  /** Sent as they are added to the record. */
  items: [ref: SessionRef, items: HistoryItem[]]
  turnEnded: [ref: SessionRef, reason: StopReason]
  /** What an agent's adapter has just said that it can do. */
  abilities: [agent: string, abilities: Partial<Abilities>]
}

interface BySession<T> {
  get(key: SessionKey): T | undefined
  set(key: SessionKey, value: T | undefined): void
}

export interface LiveHost extends LaunchHost {
  library: Library
  trusted: TrustAnswers
  /** Choices that a log may not have yet, which outlast this run. A host that opens no session needs none. */
  modes?: BySession<string>
  models?: BySession<ChosenModel>
  /** Without one, turns have no snapshots. */
  recorder?: Recorder
  /** The session's summary, also for one that only ACP lists. Its folder is where the session is continued. */
  find(ref: SessionRef): Promise<SessionSummary | undefined>
}

export interface LiveSessions {
  readonly events: EventEmitter<LiveEvents>
  readonly handlers: Handlers<keyof typeof chatCalls | keyof typeof trustCalls>
  states(): LiveState[]
  /** Undefined while the session's rows all come from its log. */
  record(ref: SessionRef): LiveRecord | undefined
  /** A page of the log, as it is to be shown. */
  page(ref: SessionRef, before?: Cursor): Promise<Page>
  /** What a session that is not connected would be resumed with. */
  setup(ref: SessionRef): Promise<SessionSetup>
  /** Whether the agent has an adapter running, which makes asking it cheap. */
  isRunning(agent: string): boolean
  /** `session/list`, to the last page: of one `folder`, or also of the `known` ones if the agent lists by folder. */
  list(agent: string, scope?: { folder: string } | { known: string[] }): Promise<SessionSummary[]>
  /** `_session/read`, as whole messages. */
  read(ref: SessionRef): Promise<HistoryItem[]>
  /** Releases the sessions of agents that are no longer in the settings. */
  releaseOrphans(): Promise<void>
  /** Releases every session and ends every process. */
  shutdown(): Promise<void>
}
