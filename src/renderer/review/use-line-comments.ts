/** The draft's comments on the lines of a comparison, and the one that is being written. */
import { useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { Comparison } from '../../shared/ipc/review'
import { addComment, editComment, removeComment, useComments } from '../composer/comments'
import { draftOf } from '../composer/drafts'
import { pathForAgent } from './paths'
import type { Row } from './rows'
import { linesIn, movedLines, type Placed, quoted, type Selected } from './selection'

export function useLineComments(draft: string, comparison: Comparison, plain: Row[]) {
  const comments = useComments(draft)
  const [writing, setWriting] = useState<string>()
  const paths = useMemo(
    () => new Map(comparison.files.map(({ path }) => [pathForAgent(comparison, path), path])),
    [comparison],
  )
  // Without their texts, so that typing lays nothing out anew.
  const places = JSON.stringify(
    comments.flatMap(({ id, lines, quote }): Placed[] => {
      const path = lines && paths.get(lines.path)
      return path ? [{ id, path, lines, quote: id === writing ? undefined : quote }] : []
    }),
  )
  const placed = useMemo(() => JSON.parse(places) as Placed[], [places])

  const earlier = useRef(plain)
  const followLines = useEffectEvent(() => {
    for (const comment of placed) {
      const lines = movedLines(earlier.current, plain, comment)
      if (lines) editComment(draft, comment.id, { lines })
    }
    earlier.current = plain
  })
  useLayoutEffect(() => followLines(), [plain])

  /** Leaves the one that was being written, which goes if it is empty. */
  function write(id: string | undefined): void {
    const left = draftOf(draft).comments.find((comment) => comment.id === writing)
    if (left && left.id !== id && left.text.trim() === '') removeComment(draft, left.id)
    setWriting(id)
  }

  function begin(rows: readonly Row[], selected: Selected): void {
    const path = pathForAgent(comparison, rows[selected.head]?.file.path ?? '')
    const about = quoted(path, linesIn(rows, selected), selected.side)
    if (about) write(addComment(draft, { ...about, text: '' }))
  }

  return { comments, placed, writing, write, begin }
}
