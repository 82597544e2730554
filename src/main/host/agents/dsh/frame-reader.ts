/**
 * The frames of a log, from either end, in bounded memory.
 *
 * The magic number also occurs inside frames, so it only ever nominates a start: a frame counts once its headers walk
 * to a whole end and it unpacks. Bytes between such frames are damaged, and a cut-off frame at the very end is left
 * for later. Both directions divide a log in the same way.
 */
import type { Bytes } from '../logs/bytes'
import { frameEnd, frameMagic, maxFrameBytes } from './frames'
import { unpack } from './unpack'

/** Whole rows that were written together, or the reason why these bytes of the log give none. */
export interface Batch {
  start: number
  end: number
  content: Buffer | 'damagedFrame' | 'largeFrame' | 'tooLong'
}

const readBytes = 64 * 2 ** 10

export class FrameReader {
  readonly #log: Bytes
  readonly #size: number
  #cached: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) }

  constructor(log: Bytes) {
    this.#log = log
    this.#size = log.size
  }

  /** With `fleeting`, a batch's content has to be used before any other is read, from any log. */
  *from(start: number, { fleeting = false } = {}): Generator<Batch, void> {
    for (let at = start; at < this.#size;) {
      const frame = this.#frameAt(at, fleeting)
      const batch = typeof frame === 'object' ? frame : (this.#frameAcross(at) ?? this.#damageAt(at))
      if (batch.end === at) return
      yield batch
      at = batch.end
    }
  }

  /** Newest first. */
  *before(limit: number): Generator<Batch, void> {
    for (let end = limit; end > 0;) {
      const frame = this.#frameBefore(end)
      if (!frame || frame.end < end) yield* this.from(frame?.end ?? 0).take(1)
      if (!frame) return
      yield frame
      end = frame.start
    }
  }

  #frameAt(start: number, fleeting = false): Batch | 'torn' | 'invalid' {
    for (let wanted = 1; ;) {
      const bytes = this.#bytesFrom(start, wanted)
      const length = frameEnd(bytes, 0)
      if (typeof length === 'number') {
        const content = unpack(bytes.subarray(0, length), fleeting)
        return content === 'damagedFrame' ? 'invalid' : { start, end: start + length, content }
      }
      if (length === 'invalid' || bytes.length >= maxFrameBytes) return 'invalid'
      if (bytes.length < wanted || start + bytes.length >= this.#size) return 'torn'
      wanted = Math.min(bytes.length * 4, maxFrameBytes)
    }
  }

  /** A frame that lost its last bytes can find just those at the start of the next one, and so seem to overlap it. */
  #frameAcross(at: number): Batch | undefined {
    for (let start = at - 1; start >= 0 && start > at - frameMagic.length; start--) {
      const frame = this.#frameAt(start)
      if (typeof frame === 'object') return frame
    }
    return undefined
  }

  /** Reaches to the next sound frame, or else to the start of one that may still be written to its end. */
  #damageAt(start: number): Batch {
    const until = (end: number): Batch => ({ start, end, content: 'damagedFrame' })
    let unfinished: number | undefined
    for (let at = start; at < this.#size;) {
      const bytes = this.#bytesFrom(at, 1)
      if (bytes.length === 0) break
      const index = bytes.indexOf(frameMagic.readUInt8(0))
      at += index < 0 ? bytes.length : index
      if (index < 0) continue
      const frame = this.#frameAt(at)
      if (typeof frame === 'object') return until(at)
      if (frame === 'torn') unfinished ??= at
      at++
    }
    return until(unfinished ?? this.#size)
  }

  #frameBefore(end: number): Batch | undefined {
    for (let at = end; at >= frameMagic.length;) {
      const { start, bytes } = this.#bytesBefore(at)
      const index = bytes.lastIndexOf(frameMagic)
      const frame = index < 0 ? undefined : this.#frameAt(start + index)
      if (typeof frame === 'object' && frame.end < end + frameMagic.length) return frame
      // Overlaps what was searched, since a magic number may lie across its edge.
      at = start + Math.max(index, 0) + frameMagic.length - 1
    }
    return undefined
  }

  /** At least `length` bytes, where the file has them. */
  #bytesFrom(start: number, length: number): Buffer {
    if (!this.#holds(start, start + length)) this.#load(start, start + Math.max(length, readBytes))
    return this.#cached.bytes.subarray(start - this.#cached.start)
  }

  #bytesBefore(end: number): { start: number; bytes: Buffer } {
    if (!this.#holds(end - frameMagic.length, end)) this.#load(Math.max(end - readBytes, 0), end)
    const { start, bytes } = this.#cached
    return { start, bytes: bytes.subarray(0, end - start) }
  }

  #holds(start: number, end: number): boolean {
    return start >= this.#cached.start && end <= this.#cached.start + this.#cached.bytes.length
  }

  #load(start: number, end: number): void {
    this.#cached = { start, bytes: this.#log.read(start, Math.min(end, this.#size)) }
  }
}
