/** Facts about a whole session, from a background pass over its log. */
import { z } from 'zod'
import type { Digest } from '../inspector/digest'
import type { Excerpt, Facts, CompactionContent, Instructions } from '../inspector/facts'
import type { Problem } from '../problem'
import type { Row } from '../rows'
import { takes } from './declare'
import { sessionRef } from './session-ref'

const subject = sessionRef.extend({ cwd: z.string() })
export type Subject = z.infer<typeof subject>

/** What is on screen: the task dock, marks on forgotten rows too, or the whole Context tab. */
const need = z.enum(['tasks', 'forgotten', 'all'])
export type Need = z.infer<typeof need>

export const inspectorCalls = {
  /**
   * Keeps the window told of one session's facts, in place of the last watch. Updates carry `id`. No `need` pauses it.
   * `loadedFrom` is where the rows that need marks start.
   */
  'inspector.watch': takes(
    subject.extend({ id: z.number(), need: need.optional(), loadedFrom: z.string().optional() }),
  ).gives(),
  /** Ends the watch, and all reading that is under way. */
  'inspector.leave': takes(z.object({}).optional()).gives(),
  /** Of the watched session, as are the next two. */
  'inspector.compaction': takes(z.object({ id: z.string() })).gives<CompactionContent>(),
  'inspector.injected': takes(z.object({ producer: z.string() })).gives<Excerpt[]>(),
  'inspector.row': takes(z.object({ id: z.string() })).gives<Row>(),
  'inspector.instructions': takes(subject).gives<Instructions>(),
  /** Of the log up to `before`, or of all of it. */
  'inspector.digest': takes(sessionRef.extend({ before: z.string().optional() })).gives<Digest>(),
}

export interface FactsUpdate {
  id: number
  /** The parts that changed. */
  facts: Partial<Facts>
  /** `facts.calls` replaces the calls from this index on. */
  callsFrom?: number
  problem?: Problem
}

export interface InspectorEvents {
  'inspector.update': FactsUpdate
}
