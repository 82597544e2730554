/** Finds a pattern in what an element shows. A match may span text nodes, as in coloured code, but not two blocks. */

const blocks = /^(?:BR|D[DT]|DIV|LI|P|PRE|T[DH])$/

export function* rangesOf(root: Element, pattern: RegExp): Generator<Range, undefined> {
  const pieces: { node: Node; start: number }[] = []
  let whole = ''
  function read(node: Node): void {
    if (node instanceof Text) {
      pieces.push({ node, start: whole.length })
      whole += node.data
    } else if (node instanceof HTMLElement && node.dataset.unmarked === undefined) {
      const gap = blocks.test(node.tagName) ? '\n' : ''
      whole += gap
      for (let child = node.firstChild; child; child = child.nextSibling) read(child)
      whole += gap
    }
  }
  read(root)

  let position = 0
  const pieceAt = (offset: number) => {
    while ((pieces[position + 1]?.start ?? Infinity) <= offset) position++
    return pieces[position]
  }
  for (const match of whole.matchAll(pattern)) {
    const end = match.index + match[0].length
    const [first, last] = [pieceAt(match.index), pieceAt(end - 1)]
    if (!first || !last) return
    const range = new Range()
    range.setStart(first.node, match.index - first.start)
    range.setEnd(last.node, end - last.start)
    yield range
  }
}
