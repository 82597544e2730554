/**
 * A `.jsonl.zst` rollout, unpacked in bounded memory. Of a very large one only the two ends are kept. The gap between
 * them reads as zeros, so that every offset is that of the plain log, which Codex writes out when it resumes the session.
 */
import { statSync } from 'node:fs'
import { Failure, messageOf } from '../../../../shared/problem'
import { type Bytes, openBytes } from '../logs/bytes'
import { headBytes } from '../logs/summary'
import { DamagedData, ZstdDecoder } from '../logs/zstd'

const megabyte = 2 ** 20
const megabytes = { start: 64, end: 192, most: 2048 }
export const keptMegabytes = megabytes.start + megabytes.end
/** Unpacks to well past the first prompt, if it is text. */
const packedHeadBytes = 128 * 1024
const keptMilliseconds = 5000

class Unpacked implements Bytes {
  size = 0
  /** A megabyte each, by their place in the log. */
  readonly #chunks = new Map<number, Buffer>()

  /** Where the part that was not kept starts. */
  get gap(): number | undefined {
    return this.size > keptMegabytes * megabyte ? megabytes.start * megabyte : undefined
  }

  append(piece: Buffer): void {
    for (let copied = 0; copied < piece.length;) {
      const length = piece.copy(this.#chunkAt(Math.floor(this.size / megabyte)), this.size % megabyte, copied)
      copied += length
      this.size += length
    }
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.alloc(Math.max(0, Math.min(end, this.size) - start))
    for (let at = start; at < start + bytes.length; at += megabyte - (at % megabyte)) {
      this.#chunks.get(Math.floor(at / megabyte))?.copy(bytes, at - start, at % megabyte)
    }
    return bytes
  }

  close(): void {}

  #chunkAt(index: number): Buffer {
    const leaving = index < keptMegabytes ? -1 : index - megabytes.end
    const chunk = this.#chunks.get(index) ?? this.#chunks.get(leaving) ?? Buffer.allocUnsafe(megabyte)
    this.#chunks.delete(leaving)
    this.#chunks.set(index, chunk)
    return chunk
  }
}

/** Pages are asked for one after another, and each would otherwise unpack the whole log again. */
let last: { version: string; log: Unpacked; expiry: NodeJS.Timeout } | undefined

/** With `headOnly`, the log may be cut short. One that was cut short on disk gives what there is. */
export function unpack(path: string, headOnly: boolean): Unpacked {
  const packed = openBytes(path)
  try {
    const version = `${path}:${packed.size}:${statSync(path).mtimeMs}`
    if (last?.version !== version) {
      if (headOnly) return decode(packed, packedHeadBytes, 2 * headBytes)
      clearTimeout(last?.expiry)
      last = undefined
      const log = decode(packed, packed.size, megabytes.most * megabyte)
      last = { version, log, expiry: setTimeout(() => (last = undefined), keptMilliseconds).unref() }
    }
  } catch (error) {
    if (!(error instanceof DamagedData)) throw error
    throw new Failure({ key: 'logs.notUnpacked', values: { path }, detail: messageOf(error) })
  } finally {
    packed.close()
  }
  last.expiry.refresh()
  if (headOnly || last.log.size <= megabytes.most * megabyte) return last.log
  throw new Failure({ key: 'logs.tooLargeUnpacked', values: { path, megabytes: megabytes.most } })
}

/** Reads up to `length`, and stops once it has more than `most`. */
function decode(packed: Bytes, length: number, most: number): Unpacked {
  using decoder = new ZstdDecoder()
  const log = new Unpacked()
  for (let at = 0; at < length; at += megabyte) {
    for (const piece of decoder.pieces(packed.read(at, Math.min(at + megabyte, length)))) {
      log.append(piece)
      if (log.size > most) return log
    }
  }
  return log
}
