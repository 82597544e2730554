/** Opening a long session, and following one that another program writes. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Bench } from '../harness/fixture.ts'
import { startPeer } from '../harness/peer.ts'
import { untilQuiet } from '../harness/processes.ts'
import { see, timeToSee, transcript } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'

const opening = 'Open the 2,000-turn session, to its last message'
const following = 'A turn appended by another process, to the screen'

export async function reading(bench: Bench) {
  const { box, store, runs, record, recordPeer } = bench
  using followed = bench.addSession('A session to follow')
  for (let run = 0; run < runs; run++) {
    await using window = await openWindow(box)
    record(opening, await window.open(store.long), { goal: '12×' })
    record('Switch to another session', await window.open(followed))
    record('Switch back to the 2,000-turn session', await window.open(store.long))
    await window.open(followed)
    for (let turn = 0; turn < runs; turn++) {
      await sleep(500)
      const text = `Appended ${run}.${turn}.`
      record(following, await window.time({ selector: transcript, text }, () => followed.append(text)), {
        goal: '200×',
      })
    }
  }
  if (recordPeer) await inPeer(bench, followed)
}

async function inPeer({ box, store, runs, recordPeer }: Bench, followed) {
  await using peer = await startPeer(box)
  for (let run = 0; run < runs; run++) {
    await using window = await peer.open()
    const { page } = window
    await see(page, { selector: 'body', text: store.folderName })
    await untilQuiet(peer.pid)
    const open = ({ sessionId, lastText }) =>
      timeToSee(page, { selector: '.chat-message', text: lastText }, () =>
        page.evaluate((path) => {
          history.pushState({}, '', path)
          dispatchEvent(new PopStateEvent('popstate'))
        }, `/session/${sessionId}`),
      )
    recordPeer.app(opening, await open(store.long))
    await open(followed)
    for (let turn = 0; turn < runs; turn++) {
      // It polls, so the appends are spread over its period.
      await sleep(1000 + 1300 * (run + turn))
      const text = `Appended for the peer ${run}.${turn}.`
      recordPeer.app(following, await timeToSee(page, { selector: '.chat-message', text }, () => followed.append(text)))
    }
  }
}
