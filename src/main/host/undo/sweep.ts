/** Keeps the archive within its bounds. The oldest entries go first. It goes by the files alone, and reads none. */
import { readdir, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { bounds } from './bounds'
import { mapFew } from './disk'

interface Stored {
  session: string
  /** The JSON file is first, so that no entry is ever without its pack. */
  files: string[]
  bytes: number
  at: number
}

const idLength = 36

/** Gives the size of what is left, and the folders that have lost an entry. */
export async function sweep(folder: string): Promise<{ bytes: number; thinned: Set<string> }> {
  const sessions = (await readdir(folder).catch(() => [])).map((name) => join(folder, name))
  const stored = (await mapFew(sessions, storedIn)).flat().sort((a, b) => b.at - a.at)
  const kept = new Map<string, number>()
  const thinned = new Set<string>()
  let [bytes, newerBytes] = [0, 0]
  for (const { session, files, at, bytes: size } of stored) {
    const count = kept.get(session) ?? 0
    const isWanted = Date.now() - at < bounds.age && count < bounds.entriesPerSession
    if (isWanted && (newerBytes += size) <= bounds.totalBytes) {
      kept.set(session, count + 1)
      bytes += size
    } else {
      thinned.add(session)
      for (const file of files) await rm(file, { force: true })
    }
  }
  for (const session of sessions) if (!kept.has(session)) await rm(session, { recursive: true, force: true })
  return { bytes, thinned }
}

/** Of one entry's pack. */
export async function bytesOf(session: string, id: string): Promise<number> {
  const names = (await readdir(join(session, 'pack'))).filter((name) => name.startsWith(id))
  const stats = await Promise.all(names.map((name) => stat(join(session, 'pack', name))))
  return stats.reduce((sum, { size }) => sum + size, 0)
}

async function storedIn(session: string): Promise<Stored[]> {
  const names = (await readdir(session, { recursive: true }).catch(() => [])).filter((name) => name !== 'pack')
  const entries: Stored[] = []
  for (const group of Map.groupBy(names.sort(), (name) => basename(name).slice(0, idLength)).values()) {
    const files = group.map((name) => join(session, name))
    const stats = await Promise.all(files.map((file) => stat(file)))
    const bytes = stats.reduce((sum, { size }) => sum + size, 0)
    entries.push({ session, files, bytes, at: Math.min(...stats.map(({ mtimeMs }) => mtimeMs)) })
  }
  return entries
}
