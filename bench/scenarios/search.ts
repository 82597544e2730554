/** Searching every session, first with nothing in memory and then again. The answers are checked against the store. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { rejoin } from '../harness/command-line.ts'
import type { Bench } from '../harness/fixture.ts'
import { peerMatches, startPeer } from '../harness/peer.ts'
import { untilQuiet } from '../harness/processes.ts'
import { timeToSee } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'

const atScale = 'at 15,000 sessions, 10× ripgrep'

export async function search(bench: Bench) {
  const { box, store, runs, record, recordPeer } = bench
  // The two words are never next to each other in this order, so every session that has them is searched to its start.
  const twoWords = store.commonPhrase.split(' ').reverse().join(' ')
  const queries = { 'rare word': store.rareWord, 'common phrase': store.commonPhrase, 'two words': twoWords }
  await inRipgrep(bench)
  let common: Set<string> | undefined
  for (const [kind, text] of Object.entries(queries)) {
    const first = `First search, all results: ${kind}`
    const later = `Later search, all results: ${kind}`
    const found = new Set(JSON.parse(rejoin(box, 'search', '--json', text).output).map(({ sessionId }) => sessionId))
    if (text === store.rareWord) assert.deepEqual(found, new Set(store.rareSessions))
    else assert.deepEqual(found, (common ??= found))

    for (let run = 0; run < runs; run++) {
      await using window = await openWindow(box)
      const { ms, firstMs, count } = await window.search(text)
      assert.equal(count, found.size)
      record(first, ms, { goal: '2×' })
      if (text === store.commonPhrase) record('First search, first results', firstMs, { goal: '200 ms' })
      for (let repeat = 0; repeat < (run === 0 ? 2 * runs : 0); repeat++) {
        await untilQuiet(window.pid)
        const again = await window.search(text)
        assert.equal(again.count, found.size)
        record(later, again.ms, { goal: text === store.rareWord ? `10×; ${atScale}` : '10×' })
        if (text === store.commonPhrase) record('Later search, first results', again.firstMs, { goal: atScale })
      }
    }

    for (let run = 0; run < (recordPeer ? runs : 0); run++) {
      await inPeersServer(bench, text, found, [first, later])
      // The peer takes two words for a phrase, so it has nothing to draw.
      if (text !== twoWords) await inPeersPage(bench, text, found, [first, later])
    }
  }
}

/** The floor for a search that keeps nothing. It cannot read packed logs, so it is timed on Claude Code's. */
async function inRipgrep({ agent, box, store, runs, record }: Bench) {
  if (agent !== 'claude') return
  const { rgPath } = await import('@vscode/ripgrep')
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    const paths = execFileSync(rgPath, ['-il', store.rareWord, join(box.home, '.claude')], {
      env: {},
      encoding: 'utf8',
    })
    record('`rg -il`, a rare word', performance.now() - start)
    assert.equal(paths.trim().split('\n').length, store.rareSessions.length)
  }
}

async function inPeersServer({ box, store, recordPeer }: Bench, text: string, found: Set<string>, works: string[]) {
  await using peer = await startPeer(box)
  await untilQuiet(peer.pid)
  for (const work of works) {
    const { ms, sessionIds } = await peer.search(text)
    assert(sessionIds.isSubsetOf(found), 'Rejoin finds all that the peer finds')
    if (text === store.commonPhrase) assert(sessionIds.size > 0)
    if (text === store.rareWord) assert.deepEqual(sessionIds, found)
    recordPeer.server(work, ms)
  }
}

async function inPeersPage({ box, recordPeer }: Bench, text: string, found: Set<string>, works: string[]) {
  await using peer = await startPeer(box)
  await using window = await peer.open()
  const { page } = window
  await page.getByRole('button', { name: 'Conversations' }).first().click()
  const field = page.getByRole('textbox', { name: 'Search in conversations' })
  for (const work of works) {
    await field.fill('')
    await page.locator('mark').first().waitFor({ state: 'detached' })
    await untilQuiet(peer.pid)
    const sight = { selector: 'mark', count: Math.min(found.size, peerMatches) }
    recordPeer.app(work, await timeToSee(page, sight, () => field.fill(text)))
  }
}
