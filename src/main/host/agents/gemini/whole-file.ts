/** Older versions keep a session as one JSON object, which they write anew for each change. It is read as lines. */
import { parse } from 'jsonc-parser'
import { Failure } from '../../../../shared/problem'
import { type Bytes, bytesOf, openBytes } from '../logs/bytes'
import { type Fields, fields, list, parseFields, time } from '../logs/json'
import { maxRowBytes } from '../logs/lines'
import type { LogFile } from '../logs/store'

const mostBytes = 4 * maxRowBytes
const endBytes = 32 * 1024
const keptMilliseconds = 5000

/** Pages are asked for one after another, and each would otherwise parse the whole file again. */
let last: { version: string; lines: Buffer; expiry: NodeJS.Timeout } | undefined

export function isWholeFile(path: string): boolean {
  return path.endsWith('.json')
}

export function wholeFileLines({ path, size, modifiedAt }: LogFile): Bytes {
  const version = `${size} ${modifiedAt} ${path}`
  if (last?.version !== version) {
    const session =
      size > mostBytes ? undefined : parseFields(reading(path, (bytes) => bytes.read(0, bytes.size).toString().trim()))
    if (!session && size > 0) throw new Failure({ key: 'library.unrecognised', detail: path })
    clearTimeout(last?.expiry)
    const expiry = setTimeout(() => (last = undefined), keptMilliseconds).unref()
    last = { version, lines: session ? linesOf(session) : Buffer.alloc(0), expiry }
  }
  last.expiry.refresh()
  return bytesOf(last.lines)
}

/** The first messages and the title alone. Undefined for a file that is best read whole. */
export function wholeFileEnds({ path, size }: LogFile): { lines: Bytes; updatedAt?: number } | undefined {
  if (size <= 16 * endBytes) return undefined
  return reading(path, (bytes) => {
    // This parser gives what it could read of a text that is cut off.
    const start = fields(parse(bytes.read(0, endBytes).toString()))
    const end = bytes.read(Math.max(0, bytes.size - endBytes), bytes.size).toString()
    const summary: unknown = parse(/^ {2}"summary": (".*")/m.exec(end)?.[1] ?? '')
    const lines = bytesOf(linesOf({ ...start, messages: list(start.messages).slice(0, -1), summary }))
    return { lines, updatedAt: time(start.lastUpdated) }
  })
}

/** Without `lastUpdated`, whose every change would make a cursor stale. */
function linesOf({ messages, sessionId, projectHash, startTime, kind, summary }: Fields): Buffer {
  const rows = [{ sessionId, projectHash, startTime, kind, summary }, ...list(messages)]
  return Buffer.concat(rows.map((row) => Buffer.from(`${JSON.stringify(row)}\n`)))
}

function reading<T>(path: string, work: (bytes: Bytes) => T): T {
  const bytes = openBytes(path)
  try {
    return work(bytes)
  } finally {
    bytes.close()
  }
}
