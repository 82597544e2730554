/** An attached session, as the window and the tray see it. */
import type { PromptBlock, ToolCall } from './items'
import type { Problem } from './problem'
import type { SessionRef } from './session'

export type ChannelPhase =
  | { kind: 'connecting' }
  | { kind: 'idle' }
  | { kind: 'working' }
  /** Stop was asked for. `overdue` once the agent has had its time to comply. */
  | { kind: 'stopping'; overdue: boolean }
  /** The session is no longer attached. The state stays until the user reconnects or disconnects. */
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

export interface QueuedMessage {
  id: string
  blocks: PromptBlock[]
}

export interface Abilities {
  images: boolean
  steer: boolean
  rename: boolean
  fork: boolean
  /** Forking from just before an earlier prompt. */
  forkAtPrompt: boolean
}

export interface QuotaMeter {
  label: string
  /** From 0 to 1. */
  remaining: number
  resetsAt?: number
}

export interface ChannelState extends SessionRef {
  cwd: string
  title?: string
  /** Made for the new-session screen and never prompted, so it is not listed. */
  fresh: boolean
  phase: ChannelPhase
  abilities: Abilities
  options: SessionOption[]
  commands: SlashCommand[]
  requests: OpenRequest[]
  /** Sent in order as turns complete. After Stop or a failure they wait for the user. */
  queue: QueuedMessage[]
  /** A prompt that the agent never took, to be put back in the composer. */
  unsent?: QueuedMessage
  /** Shell commands that are still running although their turn is over. */
  background: string[]
  quota: QuotaMeter[]
}

export type Activity = 'waiting' | 'working' | 'failed' | 'attached'

export function activityOf({ phase, requests }: ChannelState): Activity {
  if (requests.length > 0) return 'waiting'
  if (phase.kind === 'failed') return 'failed'
  return phase.kind === 'idle' ? 'attached' : 'working'
}
