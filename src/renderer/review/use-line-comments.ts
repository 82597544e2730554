/** The draft's comments on the lines of a comparison, and the one that is being written. */
import { useEffect, useMemo, useState } from 'react'
import { surroundingsOf } from '../../shared/comment-lines'
import type { Comparison } from '../../shared/ipc/review'
import { addComment, editComment, removeComment, useComments } from '../composer/comments'
import { draftOf } from '../composer/drafts'
import { pathForAgent } from './paths'
import type { Row } from './rows'
import { foundAmong, linesIn, type Placed, quoted, type Selected, textsOf } from './selection'

export function useLineComments(draft: string, comparison: Comparison, plain: Row[]) {
  const comments = useComments(draft)
  const [writing, setWriting] = useState<string>()
  const paths = useMemo(
    () => new Map(comparison.files.map(({ path }) => [pathForAgent(comparison, path), path])),
    [comparison],
  )
  // Without their texts, so that typing lays nothing out anew.
  const places = JSON.stringify(
    comments.flatMap(({ id, lines, around, quote }): Placed[] => {
      const path = lines && paths.get(lines.path)
      return path ? [{ id, path, lines, around, quote: id === writing ? undefined : quote }] : []
    }),
  )
  const placed = useMemo(
    () => (JSON.parse(places) as Placed[]).flatMap((comment) => foundAmong(plain, comment)),
    [places, plain],
  )
  useEffect(() => {
    const hasMoved = ({ id, lines }: Placed) =>
      draftOf(draft).comments.find((own) => own.id === id)?.lines?.from !== lines.from
    if (comparison.live) for (const { id, lines } of placed.filter(hasMoved)) editComment(draft, id, { lines })
  }, [draft, placed, comparison.live])

  /** Leaves the one that was being written, which goes if it is empty. */
  function write(id: string | undefined): void {
    const left = draftOf(draft).comments.find((comment) => comment.id === writing)
    if (left && left.id !== id && left.text.trim() === '') removeComment(draft, left.id)
    setWriting(id)
  }

  function begin(rows: readonly Row[], selected: Selected): void {
    const path = rows[selected.head]?.file.path ?? ''
    const about = quoted(pathForAgent(comparison, path), linesIn(rows, selected), selected.side)
    const around = about?.lines?.side === 'new' ? surroundingsOf(textsOf(rows, path), about.lines.from) : undefined
    if (about) write(addComment(draft, { ...about, around, text: '' }))
  }

  return { comments, placed, writing, write, begin }
}
