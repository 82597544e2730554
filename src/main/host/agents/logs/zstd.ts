/**
 * A Zstandard decoder that is fed synchronously, and can be used again and again.
 *
 * `zstdDecompressSync` makes a decoder per call, which costs several times what one of dsh's frames takes to unpack,
 * and it holds all of its output at once. Node has no public way to feed a stream synchronously, so this calls the
 * handle behind one, as that function does. The tests run it on Node and on Electron's Node.
 */
import { constants, createZstdDecompress, type ZstdDecompress } from 'node:zlib'

interface Stream extends ZstdDecompress {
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

export const pieceBytes = 2 ** 20
const scratch = Buffer.allocUnsafeSlow(pieceBytes)

/** The input is at fault, and not the code that reads it. */
export class DamagedData extends Error {}

export class ZstdDecoder implements Disposable {
  // A failure shows in `errored` at once. Its event comes later, and must not go unheard.
  readonly #stream = createZstdDecompress().on('error', () => {}) as Stream;

  /** What the input unpacks to, in pieces that each last until the next is taken. Throws `DamagedData` where it is damaged. */
  *pieces(input: Buffer): Generator<Buffer, void> {
    const stream = this.#stream
    for (let left = input.length, room = 0; left > 0 || room === 0;) {
      const before = left
      stream._handle.writeSync(constants.ZSTD_e_continue, input, input.length - left, left, scratch, 0, pieceBytes)
      if (stream.errored) throw blamed(stream.errored)
      ;[room, left] = stream._writeState
      if (room < pieceBytes) yield scratch.subarray(0, pieceBytes - room)
      else if (left > 0 && left === before) throw new DamagedData('Data follows the last frame')
    }
  }

  [Symbol.dispose](): void {
    this.#stream.destroy()
  }
}

function blamed(error: Error & { code?: string }): Error {
  const isDamage = error.code?.startsWith('ZSTD_error_') && error.code !== 'ZSTD_error_memory_allocation'
  return isDamage ? new DamagedData(error.message, { cause: error }) : error
}
