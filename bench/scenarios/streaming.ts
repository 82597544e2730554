/** A thousand chunks a second into a short session and a long one, while the user types. */
import { floodFixture } from '../harness/adapters.ts'
import type { Bench } from '../harness/fixture.ts'
import { cpuMilliseconds } from '../harness/processes.ts'
import { median } from '../harness/report.ts'
import { see, transcript } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'

const chunks = 5000

/** Runs in the page. The browser reports only tasks of over 50 ms. */
function observe() {
  const seen = { tasks: [], keys: [] }
  new PerformanceObserver((list) => seen.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  })
  addEventListener('keydown', ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => seen.keys.push(performance.now() - timeStamp))),
  )
  return seen
}

export async function streaming(bench: Bench) {
  const { runs, record } = bench
  using fixture = floodFixture(bench)
  using short = fixture.addSession('A short session')
  await using window = await openWindow(fixture.box)
  const seen = await window.page.evaluateHandle(observe)
  const take = () => seen.evaluate(({ tasks, keys }) => ({ tasks: tasks.splice(0), keys: keys.splice(0) }))

  for (const [turn, session] of [
    ['1', short],
    ['2,000', fixture.store.long],
  ] as const) {
    await window.open(session)
    await window.send('connect 0', 'Finished connect.')
    for (let run = 0; run < runs; run++) {
      await window.turnEnd()
      await take()
      const before = cpuMilliseconds(window.pid)
      await window.send(`flood${run} ${chunks}`, 'word')
      await window.page.keyboard.type('typing while the reply streams in', { delay: 80 })
      await see(window.page, { selector: transcript, text: `Finished flood${run}.` })
      const cost = ((cpuMilliseconds(window.pid) - before) * 1000) / chunks
      const { tasks, keys } = await take()
      record(`Streaming at turn ${turn}: processor time per 1,000 chunks`, cost, { goal: 'the same at any turn' })
      if (session === short) continue
      record('Streaming at turn 2,000: tasks over 50 ms', tasks.length, { unit: '', goal: 'none' })
      record('Streaming at turn 2,000: key press to paint, median', median(keys), { goal: '32 ms' })
      record('Streaming at turn 2,000: key press to paint, worst', Math.max(...keys), { goal: '32 ms' })
    }
  }
}
