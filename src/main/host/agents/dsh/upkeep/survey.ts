/** Each session as it lies on disk, and dsh's own rule for whether it lies right. Reads headers only. */
import { join } from 'node:path'
import { type Problem, toProblem } from '../../../../../shared/problem'
import { entriesOf } from '../../logs/files'
import { foldersIn } from '../layout'
import { type Header, Log } from '../log'
import { type LogName, newestLog, parseLogName, sessionDirectory } from '../paths'
import { realPath } from './places'

export interface Stored {
  directory: string
  /** The log that counts. */
  path: string
  name: LogName
  /** Every generation, in either encoding. */
  names: LogName[]
  /** Undefined when it is damaged. */
  header?: Header
}

/** Undefined for a folder without a log, and for one that cannot be read, which is added to `problems`. */
export function inspect(directory: string, problems: Problem[]): Stored | undefined {
  const files = entriesOf(directory, problems).map((entry) => entry.name)
  const name = newestLog(files)
  if (!name) return undefined
  const path = join(directory, name.name)
  try {
    using log = new Log(path)
    return { directory, path, name, names: files.flatMap((file) => parseLogName(file) ?? []), header: log.header() }
  } catch (error) {
    problems.push(toProblem(error))
    return undefined
  }
}

export function survey(buckets: string[], problems: Problem[]): Stored[] {
  const directories = buckets.flatMap((bucket) => foldersIn(bucket, problems))
  return directories.flatMap((directory) => inspect(directory, problems) ?? [])
}

/** dsh works out a log's path from its header, and compares that with where it found the log. */
export function isInPlace(root: string, { directory, header }: Stored): boolean {
  const expected = header && sessionDirectory(root, header)
  return expected !== undefined && (expected === directory || realPath(expected) === realPath(directory))
}

/** What makes dsh refuse this log wherever it lies. */
export function defectOf({ path, name, names, header, directory }: Stored): Problem | undefined {
  if (!header) return { key: 'dsh.check.noHeader', values: { path } }
  if (header.version !== name.generation) {
    return { key: 'dsh.check.otherVersion', values: { path, version: String(header.version) } }
  }
  const mixed = names.some(({ packed }) => packed !== name.packed)
  return mixed ? { key: 'dsh.check.bothEncodings', values: { path: directory } } : undefined
}
