/** Searching every session, first with nothing in memory and then again. The answers are checked against the store. */
import assert from 'node:assert/strict'
import { rejoin } from '../harness/command-line.ts'
import type { Bench } from '../harness/fixture.ts'
import { startPeer } from '../harness/peer.ts'
import { untilQuiet } from '../harness/processes.ts'
import { openWindow } from '../harness/window.ts'

export async function search({ box, store, runs, record, recordPeer }: Bench) {
  const queries = { 'rare word': store.rareWord, 'common phrase': store.commonPhrase }
  for (const [kind, text] of Object.entries(queries)) {
    const first = `First search, all results: ${kind}`
    const later = `Later search, all results: ${kind}`
    const found = new Set(JSON.parse(rejoin(box, 'search', '--json', text).output).map(({ sessionId }) => sessionId))
    if (text === store.rareWord) assert.deepEqual(found, new Set(store.rareSessions))

    for (let run = 0; run < runs; run++) {
      await using window = await openWindow(box)
      const { ms, firstMs, count } = await window.search(text)
      assert.equal(count, found.size)
      record(first, ms, { goal: '2×' })
      if (text === store.commonPhrase) record('First search, first results', firstMs, { goal: '200 ms' })
      for (let repeat = 0; repeat < (run === 0 ? runs : 0); repeat++) {
        await untilQuiet(window.pid)
        const again = await window.search(text)
        assert.equal(again.count, found.size)
        record(later, again.ms, { goal: '10×' })
      }
    }

    for (let run = 0; run < (recordPeer ? runs : 0); run++) {
      await using peer = await startPeer(box)
      await untilQuiet(peer.pid)
      for (const work of [first, later]) {
        const { ms, sessionIds } = await peer.search(text)
        assert(sessionIds.size > 0 && sessionIds.isSubsetOf(found), 'Rejoin finds all that the peer finds')
        if (text === store.rareWord) assert.deepEqual(sessionIds, found)
        recordPeer(work, ms)
      }
    }
  }
}
