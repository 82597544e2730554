/** Times what the user sees: from an input event to the first painted frame that shows the result. */

export interface Sight {
  selector: string
  /** Has to be inside the window, not merely in the document. */
  text?: string
  /** The fewest elements. */
  count?: number
  /** No element may hold this text. */
  without?: string
}

export const transcript = '[role=log]'
/** A full first screen, with titles. */
export const usableList: Sight = { selector: '[role=treeitem]', count: 15, without: 'Untitled session' }

/** Runs in the page. Gives the epoch times of the last input before the sight, and of its paint. */
function watchFor({ selector, text, count = 1, without }: Sight, timeoutMs: number) {
  const started = Date.now()
  let input: number | undefined
  const listening = new AbortController()
  for (const type of ['pointerdown', 'keydown', 'input']) {
    const note = (event: Event) => (input = Date.now() - (performance.now() - event.timeStamp))
    addEventListener(type, note, { capture: true, signal: listening.signal })
  }
  function shows(element: Element, sought: string): boolean {
    if (!element.textContent.includes(sought)) return false
    const inner = [...element.children].filter((child) => child.textContent.includes(sought))
    if (inner.length > 0) return inner.some((child) => shows(child, sought))
    const { top, bottom, height } = element.getBoundingClientRect()
    return height > 0 && bottom > 0 && top < innerHeight
  }
  function seen(): boolean {
    const elements = [...document.querySelectorAll(selector)]
    if (without && elements.some((element) => element.textContent.includes(without))) return false
    return elements.filter((element) => !text || shows(element, text)).length >= count
  }
  const { promise, resolve, reject } = Promise.withResolvers<{ input?: number; painted: number }>()
  let frame: number | undefined
  // Only after a change, since asking for every frame would keep the page drawing, and slow what is being timed.
  function look() {
    frame ??= requestAnimationFrame(() => {
      frame = undefined
      // A task queued during a frame runs once that frame has been drawn.
      if (seen()) setTimeout(() => resolve({ input, painted: Date.now() }))
      else if (Date.now() - started > timeoutMs)
        reject(new Error(`Never saw ${selector} ${text ?? ''} in: ${document.body.innerText.slice(-600)}`))
    })
  }
  const changes = new MutationObserver(look)
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
  addEventListener('scroll', look, { capture: true, signal: listening.signal })
  const timer = setInterval(look, 250)
  look()
  return promise.finally(() => {
    listening.abort()
    changes.disconnect()
    clearInterval(timer)
  })
}

export function watchScript(sight: Sight, timeoutMs = 60_000): string {
  return `(${watchFor.toString()})(${JSON.stringify(sight)}, ${timeoutMs})`
}

export interface Screen {
  evaluate(script: string): Promise<unknown>
}

/** Milliseconds from the action's last input event, or else from the action's start, to the sight. */
export async function timeToSee(screen: Screen, sight: Sight, action: () => unknown, timeoutMs?: number) {
  await screen.evaluate(`void (window.sighting = ${watchScript(sight, timeoutMs)})`)
  const started = Date.now()
  await action()
  const { input, painted } = (await screen.evaluate('window.sighting')) as { input?: number; painted: number }
  return painted - (input ?? started)
}

export async function see(screen: Screen, sight: Sight, timeoutMs?: number): Promise<void> {
  await screen.evaluate(watchScript(sight, timeoutMs))
}
