/**
 * Where subagents' logs are. Each is named `agent-<id>.jsonl`, and lies in `<session>/subagents` or a folder below it,
 * or in versions before 2.1 beside the sessions, where only its rows tell whose it is.
 */
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { crc32 } from 'node:zlib'
import { openBytes } from '../logs/bytes'
import { entriesOf } from '../logs/files'
import { string, time } from '../logs/json'
import { withLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { pathOf } from './ids'
import { wordsOf } from './kinds'
import { withoutEnvelope } from './user-row'

/** What a subagent's first row says. */
interface Start {
  sessionId?: string
  /** A checksum of its prompt. Absent for the runs with which older versions warmed their cache up. */
  task?: number
  at?: number
}

/** By path. A first row never changes. */
const starts = new Map<string, Start>()
/** By folder: the logs beside its sessions, by session, as of the folder's last change. */
const besides = new Map<string, { changedAt: number; logs: Map<string | undefined, string[]> }>()

export function agentIdOf(path: string): string | undefined {
  return /^agent-([\w-]+)\.jsonl$/.exec(basename(path))?.[1]
}

/** The logs of a session's subagents, theirs included. */
export function subagentLogs(file: LogFile): string[] {
  return [...logsBelow(subagentFolder(file)), ...logsBeside(projectOf(file), pathOf(file.sessionId).top)]
}

export function subagentFolder(file: LogFile): string {
  return join(projectOf(file), pathOf(file.sessionId).top, 'subagents')
}

export function logsBelow(folder: string): string[] {
  // Most sessions have none, and a failed listing costs far more than this look.
  if (!existsSync(folder)) return []
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name)
    return entry.isDirectory() ? logsBelow(path) : agentIdOf(path) ? [path] : []
  })
}

/** Where a log may be that is not in its usual place. A fork's subagents stay with the session that ran them. */
export function* otherPlaces(project: string, top: string, agentId: string): Generator<string> {
  const name = `agent-${agentId}.jsonl`
  yield join(project, name)
  const below = (session: string) =>
    logsBelow(join(project, session, 'subagents')).filter((path) => basename(path) === name)
  yield* below(top)
  for (const entry of entriesOf(project)) if (entry.isDirectory()) yield* below(entry.name)
}

export function startOf(path: string): Start {
  const known = starts.get(path)
  if (known) return known
  const row = firstRow(path)
  if (!row) return {}
  const prompt = row.type === 'user' ? withoutEnvelope(wordsOf(row)) : ''
  const task = prompt && prompt !== 'Warmup' ? taskOf(prompt) : undefined
  const start = { sessionId: string(row.sessionId), task, at: time(row.timestamp) }
  starts.set(path, start)
  return start
}

export function taskOf(prompt: string): number {
  return crc32(prompt.trim())
}

/** Undefined while the log is empty or unreadable, which whoever opens it is told. */
export function firstRow(path: string) {
  try {
    return withLines(openBytes(path), (lines) => lines.forwards().next().value?.row)
  } catch {
    return undefined
  }
}

function projectOf({ path, sessionId }: LogFile): string {
  const nested = pathOf(sessionId).agentId === undefined ? -1 : path.lastIndexOf(`${sep}subagents${sep}`)
  return dirname(nested < 0 ? path : path.slice(0, nested))
}

function logsBeside(project: string, sessionId: string): string[] {
  const changedAt = statSync(project, { throwIfNoEntry: false })?.mtimeMs ?? 0
  let beside = besides.get(project)
  if (beside?.changedAt !== changedAt) {
    const paths = entriesOf(project).flatMap(({ name }) => (agentIdOf(name) ? [join(project, name)] : []))
    const used = paths.filter((path) => startOf(path).task !== undefined)
    beside = { changedAt, logs: Map.groupBy(used, (path) => startOf(path).sessionId) }
    // A log that is still empty is looked at again.
    if (paths.every((path) => starts.has(path))) besides.set(project, beside)
  }
  return beside.logs.get(sessionId) ?? []
}
