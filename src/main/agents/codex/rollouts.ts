/**
 * Codex's log files, which it calls rollouts: `sessions/<year>/<month>/<day>/rollout-<time>-<thread>.jsonl`.
 *
 * A fork's rollout holds only its own turns and points into its parent's. So does the new rollout that reverting a
 * thread makes, which is named `<thread>_<rollout>`. Either is read as one log: the parent's part, and then its own.
 */
import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import zlib from 'node:zlib'
import { Failure, messageOf, type Problem } from '../../../shared/problem'
import { type Bytes, bytesOf, joinBytes, openBytes } from '../logs/bytes'
import { entriesOf } from '../logs/files'
import { type Fields, fields, number, string } from '../logs/json'
import { Lines } from '../logs/lines'

const maxUnpackedMegabytes = 256
/** Unpacks to well past the first prompt. */
const packedHeadBytes = 128 * 1024
const keptUnpackedMilliseconds = 5000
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
    const path = join(folder, entry.name)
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
export function headerOf(lines: Lines): Fields {
  const [first] = lines.forwards()
  return first?.row?.type === 'session_meta' ? fields(first.row.payload) : {}
}

export interface Lineage {
  bytes: Bytes
  /** The earliest rollout that could be read, whose header the log starts with. */
  header: Fields
}

type FindRollout = (rolloutId: string) => string | undefined

/** With `headOnly`, a packed log is cut short. */
export function openLineage(path: string, find: FindRollout, headOnly = false, descendants: string[] = []): Lineage {
  const own = isPacked(path) ? unpack(path, headOnly) : openBytes(path)
  try {
    const header = headerOf(new Lines(own))
    const base = fields(header.history_base)
    const parentId = string(base.thread_id)
    const parentPath = parentId === undefined ? undefined : find(parentId)
    const line = [...descendants, path]
    if (!parentPath || line.includes(parentPath) || line.length > maxAncestors) return { bytes: own, header }
    const parent = openParent(() => openLineage(parentPath, find, headOnly, line))
    if (!parent) return { bytes: own, header }
    const length = inheritedLength(new Lines(parent.bytes), base)
    return { bytes: joinBytes(parent.bytes, length, own), header: parent.header }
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

/** Pages are asked for one after another, and each would otherwise unpack the whole log again. */
let lastUnpacked: { version: string; buffer: Buffer; expiry: NodeJS.Timeout } | undefined

function unpack(path: string, headOnly: boolean): Bytes {
  const packed = openBytes(path)
  try {
    const version = `${path}:${packed.size}:${statSync(path).mtimeMs}`
    if (lastUnpacked?.version === version) {
      lastUnpacked.expiry.refresh()
      return bytesOf(lastUnpacked.buffer)
    }
    const maxOutputLength = maxUnpackedMegabytes * 1024 * 1024
    const input = packed.read(0, Math.min(packed.size, headOnly ? packedHeadBytes : maxOutputLength))
    // Flushing gives what there is of a stream that was cut short.
    const buffer = zlib.zstdDecompressSync(input, { maxOutputLength, finishFlush: zlib.constants.ZSTD_e_flush })
    if (headOnly) return bytesOf(buffer)
    clearTimeout(lastUnpacked?.expiry)
    const expiry = setTimeout(() => (lastUnpacked = undefined), keptUnpackedMilliseconds).unref()
    lastUnpacked = { version, buffer, expiry }
    return bytesOf(buffer)
  } catch (error) {
    if (fields(error).code === 'ERR_BUFFER_TOO_LARGE') {
      throw new Failure({ key: 'logs.tooLargeUnpacked', values: { path, megabytes: maxUnpackedMegabytes } })
    }
    throw new Failure({ key: 'logs.notUnpacked', values: { path }, detail: messageOf(error) })
  } finally {
    packed.close()
  }
}
