/** Stores and sessions of the shapes that break readers. Each has a sandbox of its own. */
import assert from 'node:assert/strict'
import { type Bench, createFixture } from '../harness/fixture.ts'
import { launchTime, residentMegabytes } from '../harness/processes.ts'
import { usableList } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'
import { generateOddSession } from '../store/index.ts'

const oddSessions = {
  images: 'a 600 MB log of images',
  calls: 'one turn of 5,000 tool calls',
  message: 'a 20 MB message',
} as const

export async function shapes({ agent, seed, runs, record }: Bench) {
  for (const [shape, name] of Object.entries(oddSessions)) {
    using fixture = createFixture({ agent, seed, sessions: 1, long: 1 })
    const session = generateOddSession({ home: fixture.box.home, agent, seed, shape })
    const clipped = { ...session, lastText: 'Show all' }
    for (let run = 0; run < runs; run++) {
      await using window = await openWindow(fixture.box)
      const before = residentMegabytes(window.pid)
      record(`Open ${name}`, await window.open(shape === 'message' ? clipped : session))
      record(`Memory for opening ${name}`, residentMegabytes(window.pid) - before, { unit: 'MB' })
    }
  }
  {
    using crowded = createFixture({ agent, seed, sessions: 10_000, folders: 1, turns: 2, long: 1 })
    for (let run = 0; run < runs; run++)
      record('Launch with 10,000 sessions in one folder', await launchTime(crowded.box, usableList))
  }
  {
    using endless = createFixture({ agent, seed, sessions: 1, long: 10_000 })
    for (let run = 0; run < runs; run++) {
      await using window = await openWindow(endless.box)
      record('Open a 10,000-turn session', await window.open(endless.store.long))
    }
  }
  using chinese = createFixture({ agent, seed, cjk: true })
  for (let run = 0; run < runs; run++) {
    await using window = await openWindow(chinese.box)
    record('Chinese text: open the 2,000-turn session', await window.open(chinese.store.long))
    const { ms, count } = await window.search(chinese.store.rareWord[0])
    assert.equal(count, chinese.store.rareSessions.length)
    record('Chinese text: first search for one character', ms)
  }
}
