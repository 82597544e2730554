/**
 * Codex's log files, which it calls rollouts: `sessions/<year>/<month>/<day>/rollout-<time>-<thread>.jsonl`.
 *
 * A fork's rollout holds only its own turns and points into its parent's. So does the new rollout that reverting a
 * thread makes, which is named `<thread>_<rollout>`. Either is read as one log: the parent's part, and then its own.
 */
import { basename } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { type Bytes, joinBytes, openBytes } from '../logs/bytes'
import { entriesOf, entryPath } from '../logs/files'
import { type Fields, fields, number, string } from '../logs/json'
import { type Lines, peekLines } from '../logs/lines'
import { unpack } from './packed'

const maxAncestors = 100
const folderDepth = 3

export interface Rollout {
  threadId: string
  rolloutId: string
  path: string
}

export function rolloutAt(path: string): Rollout | undefined {
  const name = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([a-z\d-]+)(?:_([a-z\d-]+))?\.jsonl(?:\.zst)?$/i
  const [, threadId, rolloutId] = name.exec(basename(path)) ?? []
  return threadId === undefined ? undefined : { threadId, rolloutId: rolloutId ?? threadId, path }
}

/** The depth is fixed, so a loop of links leads nowhere. */
export function* rolloutsIn(folder: string, problems?: Problem[], depth = folderDepth): Generator<Rollout> {
  for (const entry of entriesOf(folder, problems)) {
    const path = entryPath(folder, entry.name)
    const rollout = rolloutAt(path)
    if (rollout) yield rollout
    else if (depth > 0 && !entry.isFile()) yield* rolloutsIn(path, problems, depth - 1)
  }
}

/** Whether `a` has taken over its thread from `b`. Rollout ids grow with time, and resuming unpacks a log. */
export function supersedes(a: Rollout, b: Rollout | undefined): boolean {
  if (!b) return true
  if (a.rolloutId === b.rolloutId) return !isPacked(a.path) && isPacked(b.path)
  return b.rolloutId === b.threadId || (a.rolloutId !== a.threadId && a.rolloutId > b.rolloutId)
}

export function isPacked(path: string): boolean {
  return path.endsWith('.zst')
}

/** Empty when the log does not start with a header. */
function headerOf(lines: Lines): Fields {
  const [first] = lines.forwards()
  const row = fields(first?.row)
  // The oldest logs start with the header alone.
  if (row.type === undefined && typeof row.id === 'string') return row
  return row.type === 'session_meta' ? fields(row.payload) : {}
}

export interface Lineage {
  bytes: Bytes
  /** The earliest rollout that could be read, whose header the log starts with. */
  header: Fields
  /** Where parts of very large packed logs are left out. */
  gaps: number[]
  /** Where each rollout starts, oldest first. */
  parts: { start: number; path: string }[]
}

type FindRollout = (rolloutId: string) => string | undefined

/** With `headOnly`, a packed log is cut short. */
export function openLineage(path: string, find: FindRollout, headOnly = false, descendants: string[] = []): Lineage {
  const unpacked = isPacked(path) ? unpack(path, headOnly) : undefined
  const own = unpacked ?? openBytes(path)
  const gaps = unpacked?.gap === undefined ? [] : [unpacked.gap]
  try {
    const header = peekLines(own, headerOf)
    const alone = { bytes: own, header, gaps, parts: [{ start: 0, path }] }
    const base = fields(header.history_base)
    const parentId = string(base.thread_id)
    const parentPath = parentId === undefined ? undefined : find(parentId)
    const line = [...descendants, path]
    if (!parentPath || line.includes(parentPath) || line.length > maxAncestors) return alone
    const parent = openParent(() => openLineage(parentPath, find, headOnly, line))
    if (!parent) return alone
    const length = peekLines(parent.bytes, (lines) => inheritedLength(lines, base))
    const allGaps = [...parent.gaps.filter((gap) => gap < length), ...gaps.map((gap) => length + gap)]
    const parts = [...parent.parts.filter(({ start }) => start < length), { start: length, path }]
    return { bytes: joinBytes(parent.bytes, length, own), header: parent.header, gaps: allGaps, parts }
  } catch (error) {
    own.close()
    throw error
  }
}

/** A parent that cannot be read must not hide the fork's own turns. */
function openParent(open: () => Lineage): Lineage | undefined {
  try {
    return open()
  } catch {
    return undefined
  }
}

/** Goes by the rows' numbers where the recorded offset is off: in a fork of a fork, or after the file was converted. */
function inheritedLength(parent: Lines, base: Fields): number {
  const end = number(base.end_ordinal_exclusive) ?? Infinity
  const offset = number(base.end_byte_offset) ?? 0
  const last = Number.isInteger(offset) && offset > 0 && offset <= parent.size ? parent.at(offset - 1) : undefined
  if (last?.row?.ordinal === end - 1) return last.end
  for (const line of parent.backwards()) {
    const ordinal = Number(/"ordinal": ?(\d+)/.exec(line.head)?.[1])
    if (ordinal < end && line.bytes.at(-1) === 0x0a) return line.end
  }
  return 0
}
