/** Finishes what an earlier run was killed in, and clears its working copies away. No file of a project's is changed. */
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { sessionRef } from '../../../shared/ipc/session-ref'
import { settle } from '../../../shared/problem'
import type { Environment } from '../environment'
import { onDisk } from '../git/bytes'
import { type Archive, readJson } from './archive'
import { type Change, isSame, joinChanges } from './changes'
import { mapFew, obstacleTo } from './disk'
import { journal, journalName } from './folder-turns'
import { entryOf } from './open-turn'
import { currentVersion } from './plan'
import { markerName } from './restore'
import { WorkingCopy } from './working-copy'
import { temporaryFor } from './write-files'

export async function recover(work: string, archive: Archive, environment: () => Promise<Environment>): Promise<void> {
  for (const name of await readdir(work).catch(() => [])) {
    const folder = join(work, name)
    // One that cannot be read holds up no other.
    await settle(() => finishTurns(folder, archive, environment))
    await settle(() => tidyRestore(folder, archive))
    await settle(() => rm(folder, { recursive: true, force: true }))
  }
}

/** The files have had time to change since, and nothing tells by whom. */
async function finishTurns(folder: string, archive: Archive, environment: () => Promise<Environment>): Promise<void> {
  const left = await readJson(join(folder, journalName), journal)
  if (!left?.turns.length) return
  const { turns, ...place } = left
  const copy = new WorkingCopy({ ...place, folder }, await environment())
  const since = (await copy.peek()).map((change): Change => ({ ...change, doubt: 'interrupted' }))
  for (const turn of turns) {
    if ((await archive.entries(turn.ref)).some(({ id }) => id === turn.id)) continue
    const finished = await entryOf({ ...turn, changes: joinChanges([turn.changes, since]) }, copy, copy.leftOut, {
      edited: [],
    })
    await archive.save(turn.ref, { ...finished, until: undefined, interrupted: true }, copy.store.place(copy.objects))
  }
}

/** The entry comes to hold only the files that the restore had reached. */
async function tidyRestore(folder: string, archive: Archive): Promise<void> {
  const marker = await readJson(join(folder, markerName), z.object({ ref: sessionRef, id: z.uuid() }))
  const cut = marker && (await archive.entries(marker.ref)).find(({ id }) => id === marker.id)
  if (!marker || !cut?.interrupted) return
  const { id, root, format, changes } = cut
  for (const temporary of new Set(changes.map(({ path }) => temporaryFor(path, id))))
    if ((await obstacleTo(root, temporary)) === undefined) await rm(onDisk(root, temporary), { force: true })
  const reached = await mapFew(changes, async (change) => {
    const now = await currentVersion(root, change.path, format)
    return typeof now !== 'string' && isSame(now, change.before) ? [] : [change]
  })
  await archive.save(marker.ref, { ...cut, changes: reached.flat() })
}
