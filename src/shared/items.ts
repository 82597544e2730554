/**
 * The one vocabulary for conversations. Every source (a log, ACP, the dsh tap) is mapped to `HistoryItem`s.
 *
 * - An item upserts the row of its kind and `id`. Use the agent's own id where it has one, so that all sources agree.
 * - History holds whole values only, which makes taking it in twice harmless. Deltas are for live streams.
 * - A field that a source does not know is left out, and keeps the value that another item gave it.
 */
import type { Problem, Sentence } from './problem'

export interface ImageBlock {
  type: 'image'
  mimeType: string
  /** Base64. Logs give a `locator` instead, so that pages stay small. */
  data?: string
  /** Opaque: the session's store turns it back into bytes. */
  locator?: string
  name?: string
}

export interface FileBlock {
  type: 'file'
  name: string
  uri?: string
  /** What the agent is given of a mentioned session. Only a message on its way has it, and no draft. */
  brief?: string
}

export type PromptBlock = { type: 'text'; text: string } | ImageBlock | FileBlock

export type ToolKind =
  | 'read'
  | 'edit'
  | 'delete'
  | 'move'
  | 'search'
  | 'execute'
  | 'think'
  | 'fetch'
  | 'plan'
  | 'subagent'
  | 'other'

export type ToolStatus = 'pending' | 'running' | 'completed' | 'failed' | 'rejected' | 'cancelled'

/** The texts may be fragments of the file. `oldText` is null where no old text is known, `newText` for a deleted file. */
export interface FileDiff {
  path: string
  oldText: string | null
  newText: string | null
  /** Both texts run to the file's end, so a last line without its newline differs from one with it. */
  endsFile?: boolean
}

export interface ToolCall {
  id: string
  /** The agent's name for the tool. */
  name?: string
  kind?: ToolKind
  /** One line about this call: what is searched for, the subagent's task. */
  title?: string
  status?: ToolStatus
  /** The whole shell command. */
  command?: string
  paths?: string[]
  /** Markdown meant for the user: a proposed plan, or a subagent's instructions. */
  prose?: string
  /** Arguments that no other field shows. */
  input?: Record<string, unknown>
  output?: string
  images?: ImageBlock[]
  diffs?: FileDiff[]
  exitCode?: number
  startedAt?: number
  endedAt?: number
  approval?: 'asked' | 'allowed' | 'rejected'
  /** A subagent's own session, which the same agent's store can read. */
  childSessionId?: string
  /** The id that the call went by before its own was known. It takes over that row. */
  replaces?: string
}

/** A branch that the conversation left is opened from a call with such an id, as a subagent is from its own. */
export function leftBranchId(name: string): string {
  return `branch:${name}`
}

/** Takes the id of a call, or of its row. */
export function isLeftBranch(id: string): boolean {
  return /^(tool_call:)?branch:/.test(id)
}

/** Subagents within subagents are followed this deep. */
export const subagentDepth = 8

export type StopReason =
  | 'completed'
  | 'cancelled'
  | 'failed'
  | 'blocked'
  | 'refused'
  | 'max-tokens'
  | 'interrupted'
  | 'forked'

export interface PlanEntry {
  content: string
  status: 'pending' | 'in_progress' | 'completed'
}

/** `input` excludes cached input, so a prompt's size is `input + cacheRead + cacheWrite`. */
export interface TokenCounts {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export interface Usage {
  contextUsed?: number
  contextSize?: number
  /** Of the latest model call or turn. */
  tokens?: TokenCounts
  cost?: { amount: number; currency: string }
}

export interface Compaction {
  id: string
  status?: 'running' | 'completed' | 'failed'
  summary?: string
  /** How much was folded away. */
  tokens?: number
  error?: string
}

export type ChatStreamEvent =
  /** The whole text. An empty text withdraws a draft. */
  | { type: 'message' | 'thought'; id: string; text: string }
  | { type: 'message_delta' | 'thought_delta'; id: string; text: string }
  | ({ type: 'tool_call' } & ToolCall)
  | { type: 'tool_output_delta'; id: string; text: string }
  | { type: 'turn_result'; id: string; stopReason: StopReason; problem?: Problem }
  | ({ type: 'compaction' } & Compaction)
  /** A quiet marker: Rejoin's own sentence, the agent's words, or both. */
  | { type: 'notice'; id: string; level: 'info' | 'warning'; sentence?: Sentence; text?: string }
  /** Context that the model was given and the user did not type. Hidden unless asked for. */
  | { type: 'injected'; id: string; producer: string; text: string }
  /** The whole current plan or todo list. Empty clears it. */
  | { type: 'plan'; entries: PlanEntry[] }
  | ({ type: 'usage' } & Usage)

export interface Placement {
  /** Epoch milliseconds. */
  at?: number
  /** The id of the subagent call that this happened under. */
  parent?: string
}

export type HistoryItem = Placement &
  ({ type: 'user'; id: string; blocks: PromptBlock[] } | { type: 'event'; event: ChatStreamEvent })

/** A place in a log, between two rows. Only the store that made it can read it. */
export type Cursor = string

export interface Page {
  /** Oldest first. */
  items: HistoryItem[]
  /** Where this page starts. Absent once the start of the session is reached. */
  before?: Cursor
  /** Where this page ends. Following carries on from here. */
  end: Cursor
}

export function textOf(blocks: readonly PromptBlock[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/** A prompt from a log, fit to be sent again. `load` gives the `data:` URL of an image's locator. */
export function withImageData(
  blocks: readonly PromptBlock[],
  load: (locator: string) => Promise<string>,
): Promise<PromptBlock[]> {
  return Promise.all(
    blocks.map(async (block) => {
      if (block.type !== 'image' || !block.locator) return block
      const { locator, ...image } = block
      const url = await load(locator)
      return { ...image, data: url.slice(url.indexOf(',') + 1) }
    }),
  )
}
