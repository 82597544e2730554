/**
 * When what has the focus is removed or hidden, the focus goes to the nearest place around it that is still there.
 *
 * Such a place is one that takes the focus itself, as the transcript does, or one whose `data-refocus` selects what does
 * so for it. A control that is only disabled for a while gets the focus back. Whatever moves the focus on purpose wins.
 */

/** Where a screen is read. Never the message box, or what was being typed could go to another session. */
export const readingPlaces =
  'h1[tabindex], header [role=tab][aria-selected=true], [role=tabpanel] :is([role=log], [role=group][tabindex])'
export const messageBox = 'textarea[aria-autocomplete]'

export function keepFocus(): void {
  /** What has the focus, and all around it. */
  let trail: HTMLElement[] = []
  /** The same from before a dialog opened, since what opened it may be gone when it closes. */
  let behindDialog: HTMLElement[] = []

  function recover(): void {
    const [last] = trail
    if (!last || !isLost()) return
    // This does nothing for as long as it is disabled.
    if (isShown(last)) return last.focus({ preventScroll: true })
    const anywhere = [...document.querySelectorAll<HTMLElement>('nav, main, dialog')].toReversed()
    const around = [...trail, ...behindDialog, ...anywhere]
    for (const candidate of around.filter(isShown).flatMap(takersIn)) {
      candidate.focus({ preventScroll: true })
      if (!isLost()) return
    }
  }

  // No event is sure to tell of a removal.
  const changes = new MutationObserver(recover)
  function follow(elements: HTMLElement[]): void {
    trail = elements
    if (!trail[0]?.closest('dialog')) behindDialog = trail
    changes.disconnect()
    for (const element of trail) changes.observe(element, { childList: true, attributeFilter: ['disabled'] })
  }

  addEventListener('focusin', (event) => follow(event.composedPath().filter((node) => node instanceof HTMLElement)))
  // Focus that is on its way elsewhere looks lost, and what the page changes in answer must not bring it back.
  addEventListener('blur', ({ relatedTarget }) => (relatedTarget ? changes.disconnect() : setTimeout(recover)), true)
  // A click on nothing leaves the focus nowhere, on purpose.
  addEventListener('mousedown', ({ target }) => {
    if (!(target instanceof Element && target.closest('dialog, :focus'))) follow([])
  })
}

/** For a place that has just appeared. It takes the focus only if nothing has it. */
export function offerFocus(place: HTMLElement | null): void {
  if (isLost()) place?.focus()
}

function isLost(): boolean {
  return document.activeElement === document.body
}

function isShown(element: HTMLElement): boolean {
  return element.checkVisibility({ visibilityProperty: true })
}

/** Best first: of several, the later is the further in. */
function takersIn(place: HTMLElement): HTMLElement[] {
  const { refocus } = place.dataset
  const inside = refocus ? [...place.querySelectorAll<HTMLElement>(refocus)].toReversed() : []
  return place.matches('[tabindex], dialog') ? [...inside, place] : inside
}
