/**
 * Unpacks frames with one decoder that is used again and again.
 *
 * `zstdDecompressSync` makes a decoder per call, which costs several times what a usual frame takes to unpack, and a
 * store has hundreds of thousands. Node has no public way to feed a stream synchronously, so this calls the handle
 * behind one, as that function does. The frame tests run it on Node and on Electron's Node.
 */
import { constants, createZstdDecompress, type ZstdDecompress } from 'node:zlib'
import { maxFrameBytes } from './frames'

interface Decoder extends ZstdDecompress {
  _handle: {
    writeSync(
      flush: number,
      input: Buffer,
      from: number,
      length: number,
      output: Buffer,
      to: number,
      room: number,
    ): void
  }
  /** The room that is left in the output, and the bytes that are left in the input. */
  _writeState: [number, number]
}

const scratch = Buffer.allocUnsafeSlow(2 ** 20)
let shared: Decoder | undefined

/** Takes exactly one whole frame. */
export function unpack(frame: Buffer): Buffer | 'damagedFrame' | 'largeFrame' {
  // A failure shows in `errored` at once. Its event comes later, and must not go unheard.
  const decoder = shared ?? (createZstdDecompress().on('error', () => {}) as Decoder)
  const content = decode(decoder, frame)
  // After a fault it is in mid-frame, and after a large frame it holds a large window.
  shared = typeof content === 'string' || content.length > scratch.length ? undefined : decoder
  if (!shared) decoder.destroy()
  return content
}

function decode(decoder: Decoder, frame: Buffer): ReturnType<typeof unpack> {
  const parts: Buffer[] = []
  let [left, total] = [frame.length, 0]
  for (;;) {
    decoder._handle.writeSync(constants.ZSTD_e_continue, frame, frame.length - left, left, scratch, 0, scratch.length)
    if (decoder.errored) return 'damagedFrame'
    const [room, unread] = decoder._writeState
    const part = Buffer.from(scratch.subarray(0, scratch.length - room))
    total += part.length
    if (total > maxFrameBytes) return 'largeFrame'
    if (room > 0) return unread > 0 ? 'damagedFrame' : parts.length === 0 ? part : Buffer.concat([...parts, part])
    parts.push(part)
    left = unread
  }
}
