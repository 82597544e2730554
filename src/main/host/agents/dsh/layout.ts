/** Finding sessions under dsh's root, from names alone. */
import { basename, dirname, join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { entriesOf, entryPath, logFileAt } from '../logs/files'
import type { LogFile } from '../logs/store'
import { decodeSegment, encodeSegment, newestLog } from './paths'

const maxNameLength = 255

/** Links are passed over, as dsh passes them over. */
export function foldersIn(folder: string, problems?: Problem[]): string[] {
  return entriesOf(folder, problems).flatMap((entry) => (entry.isDirectory() ? entryPath(folder, entry.name) : []))
}

export function logIn(directory: string, problems?: Problem[]): LogFile | undefined {
  const log = newestLog(entriesOf(directory, problems).map((entry) => entry.name))
  return log && logFileAt(decodeSegment(basename(directory)), entryPath(directory, log.name), problems)
}

export function findLog(root: string, sessionId: string, knownPath?: string): LogFile | undefined {
  const segment = encodeSegment(sessionId)
  if (segment.length === 0 || segment.length > maxNameLength) return undefined
  const known = knownPath !== undefined && basename(dirname(knownPath)) === segment && logIn(dirname(knownPath))
  return known || oneEach(foldersIn(root).flatMap((bucket) => logIn(join(bucket, segment)) ?? []))[0]
}

/** Where a session was copied into a second bucket, the copy written last stands for it. */
export function oneEach(files: LogFile[]): LogFile[] {
  const newest = new Map<string, LogFile>()
  for (const file of files) {
    if (file.modifiedAt >= (newest.get(file.sessionId)?.modifiedAt ?? -Infinity)) newest.set(file.sessionId, file)
  }
  return [...newest.values()]
}
