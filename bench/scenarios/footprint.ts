/** Memory and processor time while nothing happens. */
import { join } from 'node:path'
import { appCommand } from '../../e2e/support/launch.ts'
import type { Bench } from '../harness/fixture.ts'
import { startPeer } from '../harness/peer.ts'
import { coldStart, emptyWindow, percentOfCore, residentMegabytes, untilQuiet } from '../harness/processes.ts'
import { usableList } from '../harness/screen.ts'
import { forgetSelection, openWindow } from '../harness/window.ts'

const idleSeconds = 30
const memory = 'Memory beyond an empty window, idle'
const processor = 'Share of a core, idle'

async function atRest(pid: number) {
  await untilQuiet(pid)
  const percent = await percentOfCore(pid, idleSeconds)
  return { percent, megabytes: residentMegabytes(pid) }
}

export async function footprint({ box, store, record, recordPeer }: Bench) {
  // A display's first GTK program loads OpenGL to learn what the display can do, which takes 10 MB. No other has to.
  await using first = await emptyWindow({ ...box, root: join(box.root, 'first') })
  await untilQuiet(first.pid)
  await using empty = await emptyWindow(box)
  const floor = (await atRest(empty.pid)).megabytes
  {
    forgetSelection(box)
    await using app = await coldStart(appCommand(box), usableList)
    const { percent, megabytes } = await atRest(app.pid)
    record(memory, megabytes - floor, { unit: 'MB', goal: '3×' })
    record(processor, percent, { unit: '%', goal: 'under 1%' })
  }
  {
    await using window = await openWindow(box)
    for (const text of [store.rareWord, store.commonPhrase]) await window.search(text)
    const { megabytes } = await atRest(window.pid)
    record('Memory beyond an empty window, after searching', megabytes - floor, { unit: 'MB', goal: 'under 300 MB' })
  }
  if (!recordPeer) return
  await using peer = await startPeer(box)
  const { percent, megabytes } = await atRest(peer.pid)
  recordPeer.server(memory, megabytes)
  recordPeer.server(processor, percent)
  await using page = await coldStart(peer.command, { selector: 'body', text: store.folderName })
  const [server, window] = await Promise.all([atRest(peer.pid), atRest(page.pid)])
  recordPeer.app(memory, server.megabytes + window.megabytes - floor)
  recordPeer.app(processor, server.percent + window.percent)
}
