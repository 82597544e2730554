/** How background work is spread out, so that bursts of events cost little and an idle app next to nothing. */
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Gives a trigger for `work`, which never runs twice at once and rests `restMs` between runs. The first trigger after
 * a quiet spell runs at once, and those that come meanwhile share one further run. `work` must not reject.
 */
export function coalesce(work: () => Promise<void>, restMs = 0): () => Promise<void> {
  let free: Promise<unknown> = Promise.resolve()
  let next: Promise<void> | undefined
  return () => {
    if (next) return next
    next = free.then(() => {
      next = undefined
      return work()
    })
    free = restMs > 0 ? next.then(() => sleep(restMs)) : next
    return next
  }
}

const launchMs = 1000
/** A poll rests this many times as long as it took, which holds it to a quarter of a percent of a core. */
const restPerWork = 400
const longestRestMs = 5 * 60 * 1000

/** Repeats `work` until `signal` aborts, at most every `intervalMs`. `work` must not reject. */
export function poll(work: () => Promise<void>, intervalMs: number, signal: AbortSignal): void {
  let lastCostMs = 0
  const round = async (): Promise<void> => {
    const before = process.threadCpuUsage()
    await work()
    const { user, system } = process.threadCpuUsage(before)
    const costMs = (user + system) / 1000
    // Other work on this thread is counted too, so one costly round is not believed.
    const restMs = Math.min(Math.min(costMs, lastCostMs) * restPerWork, longestRestMs)
    lastCostMs = costMs
    if (!signal.aborted) timer = setTimeout(() => void round(), Math.max(intervalMs, restMs))
  }
  if (signal.aborted) return
  let timer = setTimeout(() => void round(), intervalMs)
  signal.addEventListener('abort', () => clearTimeout(timer))
}

/** For what makes a first use quick, and must not slow the launch. */
export function afterLaunch(work: () => void): void {
  setTimeout(work, launchMs).unref()
}

export function* batches<T>(values: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < values.length; start += size) yield values.slice(start, start + size)
}
