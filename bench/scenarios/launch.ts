/** From the start of the process to a usable list. */
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dataFolderOf } from '../../e2e/support/launch.ts'
import type { Bench } from '../harness/fixture.ts'
import { startPeer } from '../harness/peer.ts'
import { coldStart, emptyWindow, launchTime } from '../harness/processes.ts'
import { transcript, usableList } from '../harness/screen.ts'
import { forgetSelection } from '../harness/window.ts'

const first = 'First ever launch, to a usable list'
const later = 'Later launch, to a usable list'
const launchGoal = 'within 1.5× of the empty window'

export async function launch({ box, store, runs, record, recordPeer }: Bench) {
  for (let run = 0; run < runs; run++) {
    {
      await using empty = await emptyWindow(box)
      record('An empty Electron window', empty.ms)
    }
    rmSync(dataFolderOf(box), { recursive: true, force: true })
    record(first, await launchTime(box, usableList), { goal: launchGoal })
    record(later, await launchTime(box, usableList), { goal: launchGoal })
    const end = { selector: transcript, text: store.long.lastText }
    record(
      'A link from cold, to the last message',
      await launchTime(box, end, { args: [`rejoin://session/${store.long.sessionId}`] }),
    )
    forgetSelection(box)

    for (const work of recordPeer ? [first, later] : []) {
      await using peer = await startPeer(box, { fresh: work === first })
      assert.equal(peer.sessionCount, store.sessions.length, 'The peer lists as many sessions')
      await using page = await coldStart(peer.command, { selector: 'body', text: store.folderName })
      recordPeer.app(work, peer.ms + page.ms)
    }
  }
}
