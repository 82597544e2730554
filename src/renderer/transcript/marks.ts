/** Marks words on screen without touching the DOM, so React and the reader's selection are left alone. */
import { textPattern } from '../../shared/text-pattern'
import type { Target } from '../session/jump'

const maxMarks = 2000

export function rowElement(container: Element, id: string): Element | null {
  return container.querySelector(`[data-row="${CSS.escape(id)}"]`)
}

/** Gives the first match in the target's own row. */
export function markMatches(container: Element, { text, rowId }: Target): Range | undefined {
  if (!text) return undefined
  const row = rowElement(container, rowId)
  const [current] = row ? rangesOf(row, text) : []
  CSS.highlights.set('match', new Highlight(...rangesOf(container, text)))
  CSS.highlights.set('current-match', new Highlight(...(current ? [current] : [])))
  return current
}

/** A match may span several text nodes, as it does in highlighted code. */
function* rangesOf(root: Element, text: string): Generator<Range> {
  const pieces: { node: Node; start: number }[] = []
  let whole = ''
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  while (walker.nextNode()) {
    pieces.push({ node: walker.currentNode, start: whole.length })
    whole += walker.currentNode.nodeValue
  }
  let position = 0
  const pieceAt = (offset: number) => {
    while ((pieces[position + 1]?.start ?? Infinity) <= offset) position++
    return pieces[position]
  }
  for (const match of whole.matchAll(textPattern(text, 'g')).take(maxMarks)) {
    const end = match.index + match[0].length
    const [first, last] = [pieceAt(match.index), pieceAt(end - 1)]
    if (!first || !last) return
    const range = new Range()
    range.setStart(first.node, match.index - first.start)
    range.setEnd(last.node, end - last.start)
    yield range
  }
}
