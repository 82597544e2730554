/**
 * The bytes of a log, at any offset. Reads are synchronous: stores run off the main thread, and a launch makes
 * thousands of small reads, each of which would cost more in the thread pool than it does on the disk.
 */
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import { Failure } from '../../../../shared/problem'
import { unreadable } from './files'

export interface Bytes {
  readonly size: number
  /** Shorter than asked for where the log has been cut since it was opened. `allocate` gives room for the result. */
  read(start: number, end: number, allocate?: (length: number) => Buffer): Buffer
  close(): void
}

export function openBytes(path: string): Bytes {
  const descriptor = attempt(path, () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK))
  return {
    size: fstatSync(descriptor).size,
    read(start, end, allocate = (length) => Buffer.allocUnsafe(length)) {
      const buffer = allocate(end - start)
      const length = attempt(path, () => readSync(descriptor, buffer, 0, end - start, start))
      return buffer.subarray(0, length)
    },
    close: () => closeSync(descriptor),
  }
}

export function bytesOf(buffer: Buffer): Bytes {
  return { size: buffer.length, read: (start, end) => buffer.subarray(start, end), close() {} }
}

/** The first `length` bytes of `first`, and then all of `second`. */
export function joinBytes(first: Bytes, length: number, second: Bytes): Bytes {
  return {
    size: length + second.size,
    read(start, end) {
      if (end <= length) return first.read(start, end)
      if (start >= length) return second.read(start - length, end - length)
      return Buffer.concat([first.read(start, length), second.read(0, end - length)])
    },
    close() {
      first.close()
      second.close()
    },
  }
}

export interface Range {
  start: number
  end: number
}

/** These stretches of `whole`, one after another. */
export function pickBytes(whole: Bytes, ranges: readonly Range[]): Bytes {
  let size = 0
  const placed = ranges.map(({ start, end }) => ({ shift: start - size, start: size, end: (size += end - start) }))
  return {
    size,
    read: (start, end) =>
      Buffer.concat(
        placed
          .filter((range) => range.start < end && range.end > start)
          .map(({ shift, ...range }) =>
            whole.read(Math.max(start, range.start) + shift, Math.min(end, range.end) + shift),
          ),
      ),
    close: () => whole.close(),
  }
}

function attempt<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new Failure(unreadable(path, error), { cause: error })
  }
}
