/** Many cycles of open, send and disconnect, and then eight sessions streaming at once. Nothing may pile up. */
import { floodFixture } from '../harness/adapters.ts'
import type { Bench } from '../harness/fixture.ts'
import { family, openFiles, residentMegabytes, untilQuiet } from '../harness/processes.ts'
import { openWindow } from '../harness/window.ts'

const cycles = 200
/** Enough for every cache and compiler to have warmed up. */
const warmUpCycles = 40

export async function soak(bench: Bench) {
  using fixture = floodFixture(bench)
  const sessions = fixture.store.sessions.slice(1)
  await using window = await openWindow(fixture.box)
  const { page, pid } = window
  const debuggerSession = await page.context().newCDPSession(page)

  async function disconnect() {
    await window.turnEnd()
    const button = page.getByRole('button', { name: 'Disconnect' })
    await button.click()
    await button.waitFor({ state: 'hidden' })
  }

  async function cycle(count: number) {
    for (let index = 0; index < count; index++) {
      await window.open(sessions[index % sessions.length])
      await window.send(`cycle${index} 20`, `Finished cycle${index}.`)
      await disconnect()
    }
  }

  /** Both collections also give back the empty room that V8 grows under load, as it does by itself after a rest. */
  async function census() {
    await debuggerSession.send('HeapProfiler.collectGarbage')
    await window.electron.evaluate(() => {
      process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
      process.getBuiltinModule('vm').runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
    })
    await untilQuiet(pid)
    return { processes: family(pid).length, 'open files': openFiles(pid), memory: residentMegabytes(pid) }
  }

  await cycle(warmUpCycles)
  const before = await census()
  async function recordGrowth(stage: string) {
    for (const [name, value] of Object.entries(await census())) {
      const unit = name === 'memory' ? 'MB' : ''
      bench.record(`Soak, ${stage}: growth in ${name}`, value - before[name], { unit, goal: 'flat' })
    }
  }

  await cycle(cycles)
  await recordGrowth(`${cycles} cycles`)
  for (const [index, session] of sessions.entries()) {
    await window.open(session)
    await window.send(`together${index} 20000`, 'word')
  }
  for (const { title } of sessions) {
    await page.getByRole('treeitem').filter({ hasText: title }).click()
    await page.getByRole('heading', { name: title }).waitFor()
    await disconnect()
  }
  await cycle(1)
  await recordGrowth('then eight at once')
}
