/** A task that is queued during a frame runs once that is drawn. Gives the way to cancel it. */
export function afterPaint(work: () => unknown): () => void {
  let timer: number | undefined
  const frame = requestAnimationFrame(() => (timer = window.setTimeout(work)))
  return () => {
    cancelAnimationFrame(frame)
    clearTimeout(timer)
  }
}
