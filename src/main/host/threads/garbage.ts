/** V8 leaves a thread's garbage be once the thread has nothing more to do. After listing, that is a sixth of Rejoin's memory. */
import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'

/** Collecting takes both cores for 15 ms, so it keeps clear of the first clicks after a launch. */
const lookMs = 15_000
const mostBusyShare = 0.05

export async function collectOnceIdle(): Promise<void> {
  for (let share = 1; share > mostBusyShare;) {
    const before = performance.eventLoopUtilization()
    await sleep(lookMs, undefined, { ref: false })
    share = performance.eventLoopUtilization(before).utilization
  }
  // The one way to ask for it that needs no flag. It opens no port.
  const session = new (await import('node:inspector/promises')).Session()
  session.connect()
  await session.post('HeapProfiler.collectGarbage')
  // Not from within the inspector's own answer.
  setImmediate(() => session.disconnect())
}
