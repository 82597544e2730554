/**
 * Puts versions of files in place. What the files held is stored as an entry before the first is touched, and each is
 * replaced in one step. So a kill leaves every file in one of two versions, both of which the archive has.
 */
import { randomUUID } from 'node:crypto'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Restored } from '../../../shared/ipc/undo'
import { Failure, messageOf, type Problem } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import { type Archive, entry } from './archive'
import { type Change, isSame, nameOf, type Version } from './changes'
import { mapFew, readCurrent, versionOf } from './disk'
import { type ObjectStore, readBlobs } from './object-store'
import { putFile, removeFile, removeNewFolders, temporaryFor } from './write-files'

export interface Wanted {
  path: string
  /** What the file has to hold now. */
  seen: string
  /** Absent for a file that is to go. */
  version?: Version
}

export interface Restore {
  ref: SessionRef
  root: string
  files: Wanted[]
  /** A folder that was made after this time goes with its last file. */
  since: number
  /** For this restore alone. It and the `borrowed` folders have the wanted versions. */
  store: ObjectStore
  borrowed: string[]
  /** No file is changed unless all are as they were seen. */
  together?: boolean
  isReversal?: boolean
}

/** In a restore's store, it names the session, for a later run that has to tidy up. */
export const markerName = 'restore.json'

const namedFailures = 20

export async function restore(
  archive: Archive,
  { ref, root, files, since, store, borrowed, together, isReversal }: Restore,
): Promise<Restored> {
  const [id, at] = [randomUUID(), Date.now()]
  const failed = new Map<string, Problem>()
  const read = await mapFew(files, async ({ path, seen, version: after }) => {
    const { file, stats } = await readCurrent(root, path)
    const before = typeof file === 'object' ? await versionOf(file, (content) => store.write(content)) : undefined
    if (typeof file === 'string') failed.set(path, { key: `undo.cannotKeep.${file}` })
    else if (nameOf(before) !== seen && !isSame(before, after)) failed.set(path, { key: 'undo.changedMeanwhile' })
    return { change: { path, before, after } satisfies Change, stats }
  })
  const [refusal] = failed.values()
  if (together && refusal) throw new Failure(refusal)
  const steps = read.filter(({ change }) => !failed.has(change.path) && !isSame(change.before, change.after))
  if (steps.length === 0) return outcome(undefined, 0, failed)

  const changes = steps.map(({ change }) => change)
  const planned = entry.parse({ id, kind: 'restore', at, root, format: store.format, changes, isReversal })
  await writeFile(join(store.folder, markerName), JSON.stringify({ ref, id }))
  await archive.save(ref, { ...planned, interrupted: true }, store.place(borrowed))

  const done = new Set<string>()
  const attempt = (path: string, work: Promise<void>) =>
    work.then(
      () => done.add(path),
      (error: unknown) => failed.set(path, problemOf(error)),
    )
  // Removals come first, since a file may be where a folder was.
  for (const { change, stats } of steps)
    if (!change.after) await attempt(change.path, removeFile(root, change.path, stats))
  const removed = [...done]
  const puts = steps.flatMap(({ change: { path, after }, stats }) =>
    after ? [{ path, version: after, read: stats }] : [],
  )
  const blobs = readBlobs(
    store.place([archive.folderOf(ref)]),
    puts.map(({ version }) => version.id),
  )
  for (const { path, ...put } of puts) {
    const putting = blobs.next().then(({ value: content }) => {
      if (!content) throw new Failure({ key: 'undo.damaged' })
      return putFile(root, path, { ...put, content, temporary: temporaryFor(path, id) })
    })
    await attempt(path, putting)
  }
  await removeNewFolders(root, removed, since)

  await archive.save(ref, { ...planned, changes: changes.filter(({ path }) => done.has(path)) })
  await rm(join(store.folder, markerName))
  return outcome(done.size > 0 ? id : undefined, done.size, failed)
}

function outcome(id: string | undefined, files: number, failed: Map<string, Problem>): Restored {
  const named = [...failed].slice(0, namedFailures).map(([path, problem]) => ({ path, problem }))
  return { id, files, failed: named, failures: failed.size }
}

function problemOf(error: unknown): Problem {
  return error instanceof Failure ? error.problem : { key: 'undo.notWritten', values: { cause: messageOf(error) } }
}
