/** Launching with every built-in agent's store present. Claude Code's is the usual one, and the others are a fifth of it. */
import { allWriters, type WrittenAgent } from '../../e2e/support/writers/index.ts'
import { type Bench, createFixture } from '../harness/fixture.ts'
import { emptyWindow, launchTime } from '../harness/processes.ts'
import { usableList } from '../harness/screen.ts'
import { generateStore } from '../store/index.ts'

export async function mixed({ agent, seed, runs, record }: Bench) {
  const [first, ...others] = Object.keys(allWriters) as WrittenAgent[]
  if (agent !== first) return
  using fixture = createFixture({ agent, seed })
  const { box } = fixture
  for (const other of others) generateStore({ home: box.home, agent: other, seed, sessions: 300, long: 100 })
  for (let run = 0; run < 2 * runs; run++) {
    {
      await using empty = await emptyWindow(box)
      record('An empty window, beside all six stores', empty.ms)
    }
    record('Launch with all six stores', await launchTime(box, usableList), { goal: 'within 1.5× of that' })
  }
}
