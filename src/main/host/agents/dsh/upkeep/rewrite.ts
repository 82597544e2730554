/** A copy of a log under a new header. Only the header is made anew: every byte after it is copied as it is. */
import { closeSync, fchmodSync, fsyncSync, futimesSync, openSync, statSync, writeFileSync } from 'node:fs'
import { Failure } from '../../../../../shared/problem'
import { openBytes } from '../../logs/bytes'
import { pack } from '../frames'
import { Log } from '../log'

const blockBytes = 2 ** 20

/** Keeps the log's mode, and the time by which sessions are ordered. */
export function copyLog(source: string, copy: string, cwd: string): void {
  using log = new Log(source)
  const header = log.header()
  if (!header) throw new Failure({ key: 'dsh.check.noHeader', values: { path: source } })
  const { mode, atimeMs, mtimeMs } = statSync(source)
  const line = `${JSON.stringify({ ...header.raw, cwd })}\n`
  writing(copy, 'w', (descriptor) => {
    writeFileSync(descriptor, log.name.packed ? pack(line) : line)
    copyBytes(log, header.end, descriptor)
    fchmodSync(descriptor, mode)
    futimesSync(descriptor, atimeMs / 1000, mtimeMs / 1000)
  })
}

/**
 * Adds to the copy what its source has gained, and tells whether the two then agree after their headers.
 * False when the source was changed in any other way.
 */
export function catchUp(source: string, copy: string): boolean {
  using original = new Log(source)
  using moved = new Log(source, openBytes(copy))
  const [start, copyStart] = [original.header()?.end, moved.header()?.end]
  if (start === undefined || copyStart === undefined) return false
  const length = moved.bytes.size - copyStart
  for (let at = 0; at < length; at += blockBytes) {
    const end = Math.min(at + blockBytes, length)
    const block = original.bytes.read(start + at, start + end)
    if (!block.equals(moved.bytes.read(copyStart + at, copyStart + end))) return false
  }
  if (start + length < original.bytes.size) writing(copy, 'a', (to) => copyBytes(original, start + length, to))
  return true
}

/** Returns once what was written is on the disk. */
export function writing(path: string, flags: 'r' | 'w' | 'a', write: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags, 0o600)
  try {
    write(descriptor)
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function copyBytes({ bytes }: Log, start: number, descriptor: number): void {
  for (let at = start; at < bytes.size; at += blockBytes) {
    writeFileSync(descriptor, bytes.read(at, Math.min(at + blockBytes, bytes.size)))
  }
}
