/** Offers to comment on the text that is selected in a reply. The comment is written in the composer, which never scrolls away. */
import { MessageSquarePlus } from 'lucide-react'
import { useEffect, useState } from 'react'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { addComment } from './comments'
import { focusBox } from './focus'

interface Point {
  left: number
  top: number
}

export function ReplyComment({ draftKey }: { draftKey: string }) {
  const [point, setPoint] = useState<Point>()
  useEffect(() => {
    const listening = new AbortController()
    let isDragging = false
    const follow = ({ type, target }: Event) => {
      if (type.startsWith('pointer')) isDragging = type === 'pointerdown' && !closest(target, '[data-reply-comment]')
      setPoint(isDragging ? undefined : pointUnderSelection())
    }
    for (const type of ['selectionchange', 'pointerdown', 'pointerup', 'pointercancel', 'scroll']) {
      document.addEventListener(type, follow, { capture: true, passive: true, signal: listening.signal })
    }
    return () => listening.abort()
  }, [])

  function comment() {
    const quote = getSelection()?.toString().trim() ?? ''
    getSelection()?.removeAllRanges()
    focusBox(addComment(draftKey, { quote, text: '' }))
  }

  return (
    point && (
      <Button
        data-reply-comment
        icon={MessageSquarePlus}
        className="fixed z-20 -translate-x-1/2 shadow-float"
        style={point}
        // The selection has to outlast the press.
        onMouseDown={(event) => event.preventDefault()}
        onClick={comment}
      >
        {t('composer.comment.add')}
      </Button>
    )
  )
}

/** Undefined unless the selection is words of one reply, and its end is in sight. */
function pointUnderSelection(): Point | undefined {
  const selection = getSelection()
  const reply = closest(selection?.anchorNode, '[data-reply]')
  if (!selection || !reply || selection.isCollapsed) return undefined
  const range = selection.getRangeAt(0).cloneRange()
  // A triple click also takes the start of what follows.
  const beyond = range.cloneRange()
  beyond.setStartAfter(reply)
  if (!reply.contains(range.startContainer) || beyond.toString().trim() || !range.toString().trim()) return undefined
  if (!reply.contains(range.endContainer)) range.setEnd(reply, reply.childNodes.length)
  const end = [...range.getClientRects()].findLast(({ width }) => width > 0)
  const view = reply.closest('[role=log]')?.getBoundingClientRect()
  if (!end || !view || end.bottom < view.top || end.top > view.bottom) return undefined
  return { left: Math.min(end.right, view.right - 64), top: end.bottom + 4 }
}

function closest(node: unknown, selector: string): Element | undefined {
  const element = node instanceof Element ? node : node instanceof Node ? node.parentElement : undefined
  return element?.closest(selector) ?? undefined
}
