/** A connected session, as the window and the tray see it. */
import type { PromptBlock, ToolCall } from './items'
import type { Problem } from './problem'
import type { SessionRef } from './session'

export type LivePhase =
  | { kind: 'connecting' }
  | { kind: 'idle' }
  | { kind: 'working' }
  /** Stop was asked for. `overdue` once the agent has had its time to comply. */
  | { kind: 'stopping'; overdue: boolean }
  | { kind: 'releasing' }
  /** Not connected. The state stays only while it holds messages of the user's. */
  | { kind: 'closed' }
  /** Closed by a problem. The state stays until the user reconnects or disconnects. */
  | { kind: 'failed'; problem: Problem }

export interface Choice {
  value: string
  name: string
  description?: string
  group?: string
}

export type SessionOption = { id: string; name: string; description?: string; category?: string } & (
  | { type: 'select'; value: string; choices: Choice[] }
  | { type: 'boolean'; value: boolean }
)

/** A value that the user has given an option. */
export type OptionChoice = Pick<SessionOption, 'id' | 'value' | 'category'>

export interface SlashCommand {
  name: string
  description: string
  hint?: string
}

export interface PermissionOption {
  id: string
  name: string
  kind: 'allow_once' | 'allow_always' | 'reject_once' | 'reject_always'
}

export type FormField = { id: string; label: string; description?: string; required: boolean } & (
  | { type: 'text'; secret?: boolean; initial?: string }
  | { type: 'number'; integer: boolean; min?: number; max?: number; initial?: number }
  | { type: 'boolean'; initial?: boolean }
  | { type: 'choice'; choices: Choice[]; initial?: string }
  | { type: 'choices'; choices: Choice[]; initial?: string[] }
)

/** Something that only the user can answer. */
export type OpenRequest = { id: string } &
  /** `call` holds all that is known of the call, so the request can be shown by itself. */
  (
    | { type: 'permission'; call: ToolCall; options: PermissionOption[]; subagent?: string }
    | { type: 'form'; message: string; description?: string; fields: FormField[] }
    | { type: 'url'; message: string; url: string }
  )

/** A message that has left the box. It is the user's until the agent's log has it. */
export interface Outgoing {
  id: string
  blocks: PromptBlock[]
  /** Epoch milliseconds. A prompt that was logged before this time is another one. */
  at: number
}

export interface HeldMessage extends Outgoing {
  status: /** Goes as soon as the session can take it. */
    | 'due'
    /** Goes when the turns before it have completed. */
    | 'queued'
    /** Goes only when the user says so. */
    | 'paused'
    /** With the agent, and not yet in its log. */
    | 'sent'
    /** Waits for the window to put it back in the box. */
    | 'returned'
  /** It is to join the running turn. */
  steer?: boolean
  /** The user is rewriting it, and the queue waits for that. */
  editing?: boolean
  /** Why it was returned. */
  problem?: Problem
}

export interface Abilities {
  images: boolean
  steer: boolean
  rename: boolean
  fork: boolean
  /** Forking from just before an earlier prompt. */
  forkAtPrompt: boolean
  /** Opening the session again once it is released. */
  reopen: boolean
  /** A slash command gets the images and files that are sent with it. */
  commandAttachments: boolean
  /** An option that is changed during a turn holds for the rest of it. */
  optionsAtOnce: boolean
}

export interface QuotaMeter {
  label: string
  /** From 0 to 1. */
  remaining: number
  resetsAt?: number
}

export interface LiveState extends SessionRef {
  /** Grows with every change to any session of the machine. */
  revision: number
  cwd: string
  title?: string
  /** Made for the new-session screen and never prompted, so it is not listed. */
  fresh: boolean
  phase: LivePhase
  abilities: Abilities
  options: SessionOption[]
  commands: SlashCommand[]
  requests: OpenRequest[]
  /** In the order in which they go. One that leaves this list is in the log, or was taken back by the user. */
  messages: HeldMessage[]
  /** The values that the running turn keeps, of options that the user has changed since it began. By option id. */
  inForce: Record<string, SessionOption['value']>
  /** Why the session is held to stricter rules than it would be in a terminal. */
  note?: Problem
  /** Another program has opened the session too. */
  shared: boolean
  /** Shell commands that are still running although their turn is over. */
  background: string[]
  quota: QuotaMeter[]
}

export type Activity = 'waiting' | 'working' | 'failed' | 'connected'

export function activityOf({ phase, requests }: LiveState): Activity | undefined {
  if (requests.length > 0) return 'waiting'
  if (phase.kind === 'failed') return 'failed'
  if (phase.kind === 'closed') return undefined
  return phase.kind === 'idle' || phase.kind === 'releasing' ? 'connected' : 'working'
}

/** Whether the session has, or may still have, a process of its agent's. */
export function isOpen(state: LiveState | undefined): boolean {
  return state !== undefined && state.phase.kind !== 'closed' && state.phase.kind !== 'failed'
}

/** Whether releasing the session would cut work short. */
export function isBusy(state: LiveState): boolean {
  const activity = activityOf(state)
  return !state.fresh && (activity === 'working' || activity === 'waiting' || state.background.length > 0)
}

/** The name of the slash command that a text starts with. A path is none. */
export function commandOf(text: string): string | undefined {
  return /^\s*\/([\w:.-]+)(?:\s|$)/.exec(text)?.[1]
}
