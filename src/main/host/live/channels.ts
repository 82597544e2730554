/** All live sessions, and all else that takes an adapter. Failures are thrown as `Failure`s. */
import type { EventEmitter } from 'node:events'
import type { ChannelState } from '../../../shared/channel'
import type { Handlers } from '../../../shared/ipc'
import type { chatCalls } from '../../../shared/ipc/chat'
import type { trustCalls } from '../../../shared/ipc/trust'
import type { Cursor, HistoryItem, StopReason } from '../../../shared/items'
import type { SessionKey, SessionRef, SessionSetup, SessionSummary } from '../../../shared/session'
import type { LaunchHost } from '../processes/launch'
import type { Library } from '../library/library'
import type { TrustAnswers } from '../trust/trust'

/** Earlier turns come from the log, up to `position`. Without a position, `items` is the whole session. */
export interface LiveRecord {
  position?: Cursor
  /** One whole item a row. Each read builds the list anew. */
  readonly items: HistoryItem[]
}

export interface ChannelEvents {
  /** Null once the session is released and its agent has stopped writing. */
  state: [ref: SessionRef, state: ChannelState | null]
  /** The session has a new `LiveRecord`. Sent before anything is written for it. */
  attached: [ref: SessionRef]
  /** The record was dropped because another program has written to the log, which has to be read again. */
  outdated: [ref: SessionRef]
  /** Sent as they are added to the record. */
  items: [ref: SessionRef, items: HistoryItem[]]
  turnEnded: [ref: SessionRef, reason: StopReason]
}

export interface ChannelsHost extends LaunchHost {
  library: Library
  trusted: TrustAnswers
  /** Modes that a log may not have yet, which outlast this run. A host that opens no session needs none. */
  modes?: { get(key: SessionKey): string | undefined; set(key: SessionKey, mode: string | undefined): void }
  /** The session's summary, also for one that only ACP lists. Its folder is where the session is continued. */
  find(ref: SessionRef): Promise<SessionSummary | undefined>
}

export interface Channels {
  readonly events: EventEmitter<ChannelEvents>
  readonly handlers: Handlers<keyof typeof chatCalls | keyof typeof trustCalls>
  states(): ChannelState[]
  record(ref: SessionRef): LiveRecord | undefined
  /** What a session that is not attached would be resumed with. */
  setup(ref: SessionRef): Promise<SessionSetup>
  /** Whether the agent has an adapter running, which makes asking it cheap. */
  isRunning(agent: string): boolean
  /** `session/list`, to the last page. */
  list(agent: string): Promise<SessionSummary[]>
  /** `_session/read`, as whole messages. */
  read(ref: SessionRef): Promise<HistoryItem[]>
  /** Releases every session and ends every process. */
  shutdown(): Promise<void>
}
