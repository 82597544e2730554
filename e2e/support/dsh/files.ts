/**
 * dsh's store as dsh itself writes and checks it. It shares no code with the product, so that tests have a second
 * opinion on names, frames and the identity rule.
 */
import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

const escaped = (unit: string) =>
  /[A-Za-z0-9._-]/.test(unit) ? unit : `~${(0x1_00_00 + unit.charCodeAt(0)).toString(16).slice(1).toUpperCase()}`

export function projectKey(cwd?: string): string {
  if (cwd === undefined) return '_no-cwd'
  const parts = cwd.split(/[/\\:]+/).map((part) => part.split('').map(escaped).join(''))
  return `--${(parts.join('-').replace(/^-*/, '') || 'root').slice(0, 251)}--`
}

export function directoryOf(dshHome: string, { id, cwd }: { id: string; cwd?: string }): string {
  return join(dshHome, 'sessions', projectKey(cwd), id.split('').map(escaped).join(''))
}

export function logName(version: number, packed = true): string {
  return `session${version === 0 ? '' : `.v${version}`}.jsonl${packed ? '.zstd' : ''}`
}

export const linesOf = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

export function frameOf(rows: object[] | string): Buffer {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: 0 }
  const frame = zstdCompressSync(typeof rows === 'string' ? rows : linesOf(rows), { params })
  // The window that dsh declares.
  return frame.fill(0x58, 5, 6)
}

export function headerOf(fields: { id: string; cwd?: string; [key: string]: unknown }) {
  return { type: 'session', version: 4, createdAt: Date.now(), isSeeded: false, delegationDepth: 0, ...fields }
}

export interface LogOptions {
  packed?: boolean
  /** Where to put the log, if not where it belongs. */
  directory?: string
}

/** Writes the header and then each batch of rows as a frame of its own. Gives the log's path. */
export function writeLog(dshHome: string, header, batches: object[][], options: LogOptions = {}): string {
  const { packed = true, directory = directoryOf(dshHome, header) } = options
  const path = join(directory, logName(header.version, packed))
  const all = [[header], ...batches]
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  writeFileSync(path, packed ? Buffer.concat(all.map(frameOf)) : linesOf(all.flat()), { mode: 0o600 })
  return path
}

/** Every line of a sound log, the header first. Throws on damage. */
export function readLog(path: string, limit = Infinity) {
  const bytes = readFileSync(path)
  let text = path.endsWith('.zstd') ? '' : bytes.toString()
  try {
    for (let start = 0, count = 0; path.endsWith('.zstd') && start < bytes.length && count < limit; count++) {
      const end = endOfFrame(bytes, start)
      text += zstdDecompressSync(bytes.subarray(start, end)).toString()
      start = end
    }
    return text
      .trimEnd()
      .split('\n')
      .slice(0, limit)
      .map((line) => JSON.parse(line))
  } catch (error) {
    throw new Error(`corrupt Zstandard session log "${path}"`, { cause: error })
  }
}

export function endOfFrame(bytes: Buffer, start: number): number {
  const flags = bytes[start + 4]
  const single = Boolean(flags & 32)
  let at = start + (single ? 5 : 6) + [0, 1, 2, 4][flags & 3] + [Number(single), 2, 4, 8][flags >> 6]
  for (;;) {
    const block = bytes.readUIntLE(at, 3)
    at += (block & 6) === 2 ? 4 : 3 + (block >> 3)
    if (block & 1) return at + (flags & 4)
  }
}

/** dsh's own listing, which throws for the whole store when any one session is out of place. */
export function listStore(dshHome: string, packed = true) {
  const root = join(dshHome, 'sessions')
  mkdirSync(root, { recursive: true })
  const sessions = new Map()
  for (const bucket of readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    for (const entry of readdirSync(join(root, bucket.name), { withFileTypes: true })) {
      const directory = join(root, bucket.name, entry.name)
      if (entry.isFile() && /\.jsonl(\.zstd)?$/.test(entry.name)) throw new Error(`corrupt session log "${directory}"`)
      const names = entry.isDirectory() ? readdirSync(directory) : []
      const has = (encoding: boolean) =>
        [9, 8, 7, 6, 5, 4, 3, 2, 1, 0].find((n) => names.includes(logName(n, encoding)))
      if (has(!packed) !== undefined) throw new Error(`corrupt session log "${directory}": mixed encodings`)
      const version = has(packed)
      if (version === undefined) continue
      const path = join(directory, logName(version, packed))
      const [header] = readLog(path, 1)
      if (header.version !== version || directoryOf(dshHome, header) !== directory) {
        throw new Error(`corrupt session log "${path}": its header identifies another path`)
      }
      if (sessions.has(header.id)) throw new Error(`duplicate JSONL session id "${header.id}"`)
      sessions.set(header.id, { header, path })
    }
  }
  return sessions
}

/** Keeps an image's bytes among the attachments, and gives the block that stands for it in a log. */
export function storeImage(dshHome: string, { data, mimeType }: { data: string; mimeType: string }) {
  const bytes = Buffer.from(data, 'base64')
  const hash = createHash('sha256').update(bytes).digest('hex')
  const folder = join(dshHome, 'attachments/v1/objects', hash.slice(0, 2))
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, hash), bytes)
  return { type: 'image', attachment: { attachmentId: `sha256:${hash}`, mediaType: mimeType, bytes: bytes.length } }
}
