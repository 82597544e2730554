/** What a live session's state machine holds, takes and gives. */
import type { LiveState, HeldMessage, OpenRequest, Outgoing, SessionOption } from '../../../../shared/live'
import type { Answer } from '../../../../shared/ipc/chat'
import type { PromptBlock, StopReason } from '../../../../shared/items'
import type { Problem } from '../../../../shared/problem'

export type Facts = Pick<
  LiveState,
  'cwd' | 'title' | 'abilities' | 'options' | 'commands' | 'background' | 'quota' | 'note' | 'shared'
>

export interface Turn {
  /** Absent in a turn that the agent began by itself. */
  prompt?: Outgoing
  stop?: 'asked' | 'overdue'
  inForce: LiveState['inForce']
}

export interface Connected {
  kind: 'connected'
  turn?: Turn
  requests: OpenRequest[]
  /** What the agent or the disk is being asked. Nothing else is begun meanwhile. */
  task?: 'check' | 'option'
  /** Holds back the first prompt, since the user has to see it. */
  caveat?: Problem
  /** The connection must not be prompted again. `overtaken`: another program has, or may have, added to the log. */
  outdated?: 'overtaken' | 'spent'
}

/** Outside a connection, `problem` is what ended the last one. */
export type Phase =
  | { kind: 'closed'; problem?: Problem }
  | { kind: 'connecting'; problem?: Problem }
  | Connected
  | { kind: 'releasing'; problem?: Problem; turn?: Turn }

export interface Message extends HeldMessage {
  /** The turn that it was sent into did not complete. */
  cutShort?: boolean
}

/** Something that the user asked for, and that takes a connection. */
export interface Wish {
  id: string
  option?: { id: string; value: SessionOption['value'] }
}

export interface Machine {
  agentName: string
  phase: Phase
  /** The number of the latest connection. */
  connection: number
  fresh: boolean
  facts: Facts
  messages: Message[]
  wishes: Wish[]
  /** The ids of the latest messages that the agent took. */
  taken: string[]
}

/** From the user. `send`, `run` and `wish` can be refused, and are each answered by a `settle` effect. */
export type Command =
  | { type: 'send'; message: Outgoing; steer?: boolean }
  /** Sends a queued or paused message now. */
  | { type: 'run'; id: string; steer?: boolean }
  | { type: 'withdraw'; id: string }
  | { type: 'edit'; id: string; editing: boolean; blocks?: PromptBlock[] }
  | { type: 'wish'; wish: Wish }
  | { type: 'answer'; id: string; answer: Answer }
  | { type: 'stop' | 'release' }

/** From a connection, its agent or its log. */
export type Event =
  | { type: 'connected'; caveat?: Problem }
  | { type: 'facts'; facts: Partial<Facts> }
  /** The check before a prompt is done. With a problem, nothing may be sent. */
  | { type: 'checked'; problem?: Problem }
  | { type: 'optionSet'; problem?: Problem }
  | { type: 'outdated'; cause: NonNullable<Connected['outdated']> }
  /** The agent began, or ended, a turn of its own. */
  | { type: 'woke' | 'rested' }
  /** Stop has gone unheeded for too long. */
  | { type: 'overdue' }
  /** With `refusal`, the agent will not work on the prompt, whether or not it has logged it. */
  | { type: 'ended'; reason: StopReason; refusal?: Problem }
  /** A steer did not reach the turn. */
  | { type: 'declined'; id: string }
  | { type: 'taken'; id: string; loggedAt?: number }
  /** The agent was given these messages, and has not kept them. */
  | { type: 'dropped'; ids: string[]; problem?: Problem }
  | { type: 'asked'; request: OpenRequest }
  | { type: 'unasked'; id: string }
  /** Connecting has failed, or the connection is ending by itself. */
  | { type: 'lost'; problem: Problem }
  /** The agent has stopped writing, and the log has been read. `problem` may tell more than `lost` could. */
  | { type: 'released'; problem?: Problem }

export type Input = Command | (Event & { connection: number })

export type Effect =
  | { type: 'connect' | 'check' | 'cancel' }
  /** With `overtaken`, what Rejoin knows of the session's options is out of date. */
  | { type: 'close'; overtaken: boolean }
  | { type: 'prompt' | 'steer'; message: Outgoing }
  | { type: 'setOption'; option: NonNullable<Wish['option']> }
  /** Without an answer, the request is cancelled. */
  | { type: 'reply'; id: string; answer?: Answer }
  | { type: 'announce'; reason: StopReason }
  | { type: 'settle'; id: string; problem?: Problem }
