/** Finds OpenCode's database and its sessions, and says which sessions are in a form that is not read. */
import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import type { Environment } from '../../environment'
import { batches } from '../../pacing'
import { Slices } from '../../slices'
import { entriesOf } from '../logs/files'
import { Database, type Snapshot } from './database'
import { databaseFile } from './places'
import { type Session, sessionOf, type SessionRow, sessionRow, sessionRows } from './sessions'

const sessionsPerRead = 200

/** A build that is no release, such as a package manager's own, puts its channel in the file's name. */
export function openDatabase(env: Environment): Database {
  const usual = new Database(databaseFile(env))
  if (usual.exists || env.OPENCODE_DB) return usual
  const folder = dirname(usual.path)
  const others = entriesOf(folder).flatMap((entry) =>
    entry.isFile() && /^opencode-.+\.db$/.test(entry.name) ? join(folder, entry.name) : [],
  )
  const [newest] = others.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
  return newest ? new Database(newest) : usual
}

export async function listSessions(database: Database, wanted: (row: SessionRow) => boolean) {
  const { rows = [], isNewer = false } = database.exists ? database.read(survey) : {}
  const problems: Problem[] = isNewer ? [{ key: 'opencode.newerStore', values: { path: database.path } }] : []
  const sessions: Session[] = []
  const slices = new Slices()
  for (const batch of batches(rows.filter(wanted), sessionsPerRead)) {
    sessions.push(...database.read((snapshot) => batch.map((row) => sessionOf(snapshot, row))))
    if (slices.isOver) await slices.next()
  }
  return { sessions, problems }
}

/** OpenCode 2 has tables of its own in the same file. And any version makes the file a moment before its tables. */
function survey(snapshot: Snapshot): { rows: SessionRow[]; isNewer: boolean } {
  const names = snapshot.all<{ name: string }>('SELECT name FROM sqlite_master').map(({ name }) => name)
  const isNewer = names.includes('session_v2')
  const hasNone = names.length === 0 || (isNewer && !names.includes('session'))
  return { rows: hasNone ? [] : sessionRows(snapshot), isNewer }
}

/** Before 1.2, each session was a folder of JSON files. They stay where they are once they have been taken over. */
export function olderSessions(database: Database, dataFolder: string): Problem | undefined {
  const folder = join(dataFolder, 'storage/session')
  const ids = entriesOf(folder)
    .values()
    .flatMap(({ name }) => entriesOf(join(folder, name)))
    .filter(({ name }) => /^ses_\w+\.json$/.test(name))
    .map(({ name }) => basename(name, '.json'))
    .take(sessionsPerRead)
    .toArray()
  if (ids.length === 0) return undefined
  const isTakenOver = database.exists && database.read((snapshot) => ids.some((id) => sessionRow(snapshot, id)))
  return isTakenOver ? undefined : { key: 'opencode.olderStore', values: { folder } }
}
