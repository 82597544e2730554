/**
 * News from the main process, held in order until the page has nothing else to do. Each delivery makes React draw, and
 * a turn's start and end each bring a dozen events.
 */
const longestHoldMs = 32
const waiting: (() => void)[] = []
let deadline: ReturnType<typeof setTimeout> | undefined

export function hold(news: () => void): void {
  const isFirst = waiting.push(news) === 1
  // A hidden window's tasks are put off for seconds.
  if (document.hidden) deliver()
  else if (isFirst) {
    deadline = setTimeout(deliver, longestHoldMs)
    void scheduler.postTask(deliver, { priority: 'background' })
  }
}

export function deliver(): void {
  clearTimeout(deadline)
  for (const news of waiting.splice(0)) {
    try {
      news()
    } catch (error) {
      reportError(error)
    }
  }
}
