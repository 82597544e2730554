/** What a session's log says about the model's context: what it was told, what was compacted, and what that cost. */
import type { TokenCounts } from '../items'
import { type Sentence, toProblem } from '../problem'
import type { Row, RowId } from '../rows'

/** How a file on disk compares with what the log holds of it. */
export type DiskState = 'unchanged' | 'changed' | 'missing' | 'unknown'

export interface InstructionFile {
  /** Absent when the log holds a text that cannot be traced to one file. */
  path?: string
  /** Where `path` leads, if it is a link. */
  target?: string
  /** What the model got. */
  text?: string
  disk: DiskState
  /** The model got only the start of the file. */
  truncated?: boolean
  /** The log holds the text alone, and the path follows from where the agent looks. */
  inferred?: boolean
}

/** A log without evidence gives `unknown`. `files` is empty only where the log records that nothing is left in force. */
export type Instructions =
  /** `partial` when the log records these files, but not the whole list. */
  { status: 'observed'; files: InstructionFile[]; partial?: boolean } | { status: 'unknown'; reason: Sentence }

export interface TaskStack {
  /** Outermost first. */
  open: string[]
  /** Ended, with its compaction still to come. */
  folding: string[]
  /** Calls to begin or end a task that have no result yet. */
  pending: { begin: number; end: number }
}

export interface ModelCall extends TokenCounts {
  /** Counted in prompts, from 1. */
  turn: number
  prompt?: RowId
  /** The first row that the call produced. */
  row?: RowId
}

interface SummaryCall {
  tokens: TokenCounts
  /** The share of its prompt that came from the cache, from 0 to 1. */
  cacheHit: number
  /** Its uncached input was larger than the span that it compacted. */
  paidAgain: boolean
}

export interface CompactionFacts {
  /** The id of its `compaction` row. */
  id: string
  /** From 1. Absent when the compaction failed. */
  number?: number
  title?: string
  /** The estimated size of what was compacted. */
  tokens?: number
  error?: string
  /** The turn that it was made in or after. */
  turn: number
  /** How many of the session's own calls came before it. */
  afterCalls: number
  /** Made before this session was forked off. */
  inherited?: boolean
  summaryCall?: SummaryCall
}

/** Estimated tokens, over the session's own calls and compactions. */
export interface Savings {
  /** Input that later calls would have carried, less the summaries that they carried instead. */
  avoided: number
  /** Input and output of the calls that wrote the summaries. */
  spent: number
  net: number
}

export interface Cost {
  /** Each of the session's own calls once, those for summaries included. */
  totals: Required<TokenCounts> & { calls: number }
  /** Calls that came with a fork's inherited rows, and are counted nowhere. */
  inheritedCalls: number
  savings?: Savings
}

export interface Producer {
  name: string
  messages: number
  characters: number
}

export interface Facts {
  instructions: Instructions
  /** The names of the files in a project that the agents take instructions from. */
  usualFiles: string[]
  tasks: TaskStack
  compactions: CompactionFacts[]
  calls: ModelCall[]
  cost: Cost
  injected: Producer[]
  forgotten: RowId[]
}

/** A row in one line. The whole of it is read from the log when it is asked for. */
export interface Excerpt {
  id: RowId
  type: Row['type']
  /** The tool or the producer. */
  label?: string
  text: string
}

export interface CompactionContent {
  summary?: string
  /** In the order that the model had them. A `compaction` among them is an earlier one. */
  originals: Excerpt[]
}

export const noTasks: TaskStack = { open: [], folding: [], pending: { begin: 0, end: 0 } }

export function hasTasks({ open, folding, pending }: TaskStack): boolean {
  return open.length + folding.length + pending.begin + pending.end > 0
}

export function promptSize({ input, cacheRead = 0, cacheWrite = 0 }: TokenCounts): number {
  return input + cacheRead + cacheWrite
}

/** The share of a prompt that came from the cache, from 0 to 1. */
export function cacheHit(tokens: TokenCounts): number {
  return (tokens.cacheRead ?? 0) / (promptSize(tokens) || 1)
}

/** Thoughts do not count, since their ids differ between a log and a live stream. */
export function isReply(id: RowId): boolean {
  return id.startsWith('message:') || id.startsWith('tool_call:')
}

export function unreadable(error: unknown): Instructions {
  return { status: 'unknown', reason: toProblem(error) }
}
