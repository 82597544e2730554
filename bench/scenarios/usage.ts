/** Adding up the whole store, on the command line and in the window. */
import assert from 'node:assert/strict'
import { ccusage } from '../harness/ccusage.ts'
import { rejoin } from '../harness/command-line.ts'
import type { Bench } from '../harness/fixture.ts'
import { openWindow } from '../harness/window.ts'

export async function usage({ box, store, runs, record, recordPeer }: Bench) {
  for (let run = 0; run < runs; run++) {
    const { ms, output } = rejoin(box, 'usage', '--json')
    const { totals, sessionCount } = JSON.parse(output)
    assert.equal(sessionCount, store.sessions.length)
    record('`rejoin usage`', ms, { goal: '10× faster than ccusage' })
    record('`rejoin usage --since 7d`', rejoin(box, 'usage', '--since', '7d').ms)
    if (recordPeer) {
      const peer = ccusage(box)
      assert.deepEqual(totals, peer.totals)
      record('`ccusage daily --offline --json`', peer.ms)
    }

    await using window = await openWindow(box)
    const { page, time } = window
    record('Open Usage', await time({ selector: 'tbody', text: 'project-' }, () => window.command('usage')))
    const byOutput = () => page.getByRole('radio', { name: 'Output' }).click()
    record('Another measure in Usage', await time({ selector: 'h2', text: 'Output by day' }, byOutput))
  }
}
