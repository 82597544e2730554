/** Changes as git can compare them: two trees that hold the files that were changed, and no others. */
import type { SessionRef } from '../../../shared/session'
import type { GitPlace } from '../git/run'
import type { Change } from './changes'
import type { ObjectStore } from './object-store'

export interface Span {
  /** Where git can read the trees. */
  place: GitPlace
  /** The folder that their paths start from. */
  root: string
  before: string
  after: string
  turn?: string
  running: boolean
  /** The session has turns that the span does not cover. */
  partial: boolean
  /** The files that something else changed between two of its turns. */
  mixed: string[]
}

/** A turn goes by its own id, or by that of one of its prompts. Without one, it is the latest. */
export type SpanScope = { kind: 'turn'; turn?: string } | { kind: 'session' }

export interface Spans {
  /** Undefined where there is no snapshot. */
  span(ref: SessionRef, scope: SpanScope): Promise<Span | undefined>
}

export async function writeTrees(store: ObjectStore, changes: Change[]): Promise<Pick<Span, 'before' | 'after'>> {
  const treeOf = (side: 'before' | 'after') =>
    store.writeTree(changes.flatMap(({ path, [side]: version }) => (version ? [[path, version] as const] : [])))
  return { before: await treeOf('before'), after: await treeOf('after') }
}
