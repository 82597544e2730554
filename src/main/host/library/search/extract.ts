/** Reads a whole session for what later searches can use of it. */
import type { HistoryItem } from '../../../../shared/items'
import type { StoredSession } from '../../agents/source'
import { readConversation, type Reading, type Target } from '../read-all'
import { gistOf } from './gist'
import { type Passage, passagesOf } from './passages'
import { pack, type Prose } from './prose'
import { type Signature, signatureOf } from './signature'

/** A subagent can write on while its parent's log stands still, but not for this long. */
const settledMs = 6 * 60 * 60 * 1000

export interface Extract {
  signature: Signature
  prose?: Prose
  /** Subagents' sessions that may still grow. */
  unsettled: StoredSession[]
}

export interface Visible extends Pick<Extract, 'unsettled'> {
  passages: Passage[]
}

/** Without tool output. */
export async function readVisible({ source, session }: Target, reading?: Reading): Promise<Visible> {
  const { rows, children } = await readConversation(source, session, { ...reading, keep: withoutOutput })
  const unsettled = children.filter(({ modifiedAt }) => Date.now() - modifiedAt < settledMs)
  return { passages: passagesOf(rows, false), unsettled }
}

export function extractOf({ passages, unsettled }: Visible, withProse: boolean): Extract {
  const gists = passages.map(({ texts }) => gistOf(texts))
  return { signature: signatureOf(gists.join('')), prose: withProse ? pack(passages, gists) : undefined, unsettled }
}

/** Lets go of the bulk of a log while its other pages are read. */
function withoutOutput(items: HistoryItem[]): HistoryItem[] {
  return items.flatMap((item) => {
    if (item.type === 'user') return item
    const { event } = item
    if (event.type === 'message' || event.type === 'message_delta') return item
    if (event.type !== 'tool_call') return []
    const diffs = event.diffs?.map(({ path }) => ({ path, oldText: null, newText: null }))
    return { ...item, event: { ...event, output: undefined, input: undefined, images: undefined, diffs } }
  })
}
