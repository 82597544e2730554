/** Finding logs on disk. What is missing is simply not there; what cannot be read is reported and passed over. */
import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { messageOf, type Problem } from '../../../../shared/problem'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'
import { type Fields, fields, parseFields } from './json'
import type { LogFile } from './store'

/** The folder that an agent's variable names, or else its default one in the home folder. */
export function agentHome(environment: Environment, variable: string, folder: string): string {
  return resolve(environment[variable] || join(homeOf(environment), folder))
}

export function entriesOf(folder: string, problems: Problem[] = []): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if (!isAbsent(error)) problems.push(unreadable(folder, error))
    return []
  }
}

/** For a name that the folder lists. `join` tidies the whole path, which takes a fifth of a scan's time. */
export function entryPath(folder: string, name: string): string {
  return folder + sep + name
}

export function logFileAt(sessionId: string, path: string, problems: Problem[] = []): LogFile | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() ? { sessionId, path, size: stats.size, modifiedAt: Math.trunc(stats.mtimeMs) } : undefined
  } catch (error) {
    if (!isAbsent(error)) problems.push(unreadable(path, error))
    return undefined
  }
}

/** The content of a small JSON file. Empty when it is gone or half written. */
export function readFields(path: string): Fields {
  try {
    return fields(parseFields(readFileSync(path, 'utf8').trim()))
  } catch {
    return {}
  }
}

export function unreadable(path: string, error: unknown): Problem {
  if (isAbsent(error)) return { key: 'logs.gone', values: { path } }
  return { key: 'logs.unreadable', values: { path }, detail: messageOf(error), remedies: ['retry'] }
}

function isAbsent(error: unknown): boolean {
  const { code } = fields(error)
  return code === 'ENOENT' || code === 'ENOTDIR'
}
