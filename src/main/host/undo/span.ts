import type { SessionRef } from '../../../shared/session'
import type { GitPlace } from '../git/run'

/** Two trees that hold the files that were changed, and no others. */
export interface Span {
  /** Where git can read them. */
  place: GitPlace
  /** The folder that their paths start from. */
  root: string
  before: string
  after: string
  turn?: string
  running: boolean
  /** The session has turns that the span does not cover. */
  partial: boolean
}

/** A turn goes by its own id, or by that of one of its prompts. Without one, it is the latest. */
export type SpanScope = { kind: 'turn'; turn?: string } | { kind: 'session' }

export interface Spans {
  /** Undefined where there is no snapshot. */
  span(ref: SessionRef, scope: SpanScope): Promise<Span | undefined>
}
