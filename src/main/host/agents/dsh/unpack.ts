/** Unpacks frames with one decoder, since a store has hundreds of thousands of them. */
import { DamagedData, pieceBytes, ZstdDecoder } from '../logs/zstd'
import { maxFrameBytes } from './frames'

type Content = Buffer | 'damagedFrame' | 'largeFrame'

let shared: ZstdDecoder | undefined

/** Takes exactly one whole frame. `fleeting` spares a copy, and gives content that lasts only until the next call. */
export function unpack(frame: Buffer, fleeting = false): Content {
  const decoder = shared ?? new ZstdDecoder()
  shared = undefined
  const content = decode(decoder, frame, fleeting)
  // After a fault it is in mid-frame, and after a large frame it holds a large window.
  shared = typeof content === 'string' || content.length > pieceBytes ? undefined : decoder
  if (!shared) decoder[Symbol.dispose]()
  return content
}

function decode(decoder: ZstdDecoder, frame: Buffer, fleeting: boolean): Content {
  const parts: Buffer[] = []
  let total = 0
  try {
    for (const piece of decoder.pieces(frame)) {
      total += piece.length
      if (total > maxFrameBytes) return 'largeFrame'
      // A piece that is not full is the frame's last.
      parts.push(fleeting && piece.length < pieceBytes ? piece : Buffer.from(piece))
    }
  } catch (error) {
    if (error instanceof DamagedData) return 'damagedFrame'
    decoder[Symbol.dispose]()
    throw error
  }
  return (parts.length === 1 && parts[0]) || Buffer.concat(parts)
}
