/**
 * Zstandard frames (RFC 8878), as dsh appends them to a log.
 *
 * Only the walk over frame and block headers tells where a frame ends and whether it is whole. The decoder cannot:
 * some Node versions take a cut-off frame without an error, and they differ on several frames at once.
 */
import { constants, zstdCompressSync } from 'node:zlib'

export const frameMagic = Buffer.from([0x28, 0xb5, 0x2f, 0xfd])

/** Of one frame, packed or unpacked. dsh writes all of a migrated session as a single frame. */
export const maxFrameBytes = 128 * 2 ** 20

const maxBlockBytes = 128 * 2 ** 10

/** The index just past the frame that begins at `start`. `torn` when the bytes run out first. */
export function frameEnd(bytes: Buffer, start: number): number | 'torn' | 'invalid' {
  for (let index = 0; index < frameMagic.length; index++) {
    if (start + index >= bytes.length) return 'torn'
    if (bytes[start + index] !== frameMagic[index]) return 'invalid'
  }
  const descriptor = bytes[start + 4]
  if (descriptor === undefined) return 'torn'
  if (descriptor & 0b1000) return 'invalid'

  const singleSegment = (descriptor >> 5) & 1
  const dictionaryBytes = (1 << (descriptor & 0b11)) >> 1
  const sizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment
  let at = start + 5 + (1 - singleSegment) + dictionaryBytes + sizeBytes
  for (let last = false; !last;) {
    if (at + 3 > bytes.length) return 'torn'
    const header = bytes.readUIntLE(at, 3)
    const type = (header >> 1) & 0b11
    const size = header >> 3
    if (type === 3 || size > maxBlockBytes) return 'invalid'
    // A run-length block stores one byte, however long the run.
    at += 3 + (type === 1 ? 1 : size)
    last = (header & 1) === 1
  }
  if (descriptor & 0b100) at += 4
  return at > bytes.length ? 'torn' : at
}

export function pack(content: string): Buffer {
  return zstdCompressSync(content, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
}
