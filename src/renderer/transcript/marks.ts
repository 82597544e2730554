/** Marks words on screen without touching the DOM, so React and the reader's selection are left alone. */
import { markdownPattern, textPattern } from '../../shared/text-pattern'
import { isReply } from '../search/row-matches'
import type { Target } from '../session/jump'
import { rangesOf } from '../ui/text-ranges'

const maxMarks = 2000

export function targetElement(container: Element): Element | null {
  return container.querySelector('[data-target]')
}

/** Gives the match that the reader has gone to. */
export function markMatches(container: Element, { text, rowId }: Target): Range | undefined {
  if (!text) return undefined
  const heading = document.querySelector('main h1')
  const inTitle = heading ? [...rangesOf(heading, textPattern(text, 'g'))] : []
  const holder = [...container.querySelectorAll<HTMLElement>('[data-sought]')].at(-1)
  const pattern = rowId && isReply(rowId) ? markdownPattern(text, 'g') : textPattern(text, 'g')
  const inRow = holder && rangesOf(holder, pattern).drop(Number(holder.dataset.sought)).next().value
  const current = rowId ? inRow : inTitle[0]
  const others = rangesOf(container, markdownPattern(text, 'g')).take(maxMarks)
  CSS.highlights.set('match', new Highlight(...inTitle, ...others))
  CSS.highlights.set('current-match', new Highlight(...(current ? [current] : [])))
  return inRow
}

/** Scrolls what lies between a match and the container, such as a wide table or a long list of paths. */
export function scrollWithin(container: Element, range: Range): void {
  for (let box = range.startContainer.parentElement; box && box !== container; box = box.parentElement) {
    if (box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight) continue
    const [match, view] = [range.getBoundingClientRect(), box.getBoundingClientRect()]
    if (match.left < view.left || match.right > view.right)
      box.scrollLeft += match.left - view.left - Math.max(0, view.width - match.width) / 2
    if (match.top < view.top || match.bottom > view.bottom)
      box.scrollTop += match.top - view.top - Math.max(0, view.height - match.height) / 2
  }
}
