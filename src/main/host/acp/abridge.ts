/**
 * Bounds the lines that an adapter writes. One that is too long stays the same JSON message, but without its long
 * strings and, if that is not enough, without its end. So it costs its own detail, and never the connection.
 */
const newline = 0x0a
const quote = 0x22
const comma = 0x2c
const backslash = 0x5c
const closers = new Map([Buffer.from('{}'), Buffer.from('[]')].map(([opener, closer]) => [opener, closer]))
const longestString = 64 * 1024
const deepest = 256

/** Stands in for text of that size. */
export function leftOut(bytes: number): string {
  return `[… ${bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Math.round(bytes / 1e6)} MB`} …]`
}

export function abridgeLines(maxBytes: number): TransformStream<Uint8Array, Uint8Array> {
  let parts: Uint8Array[] = []
  let size = 0
  let abridged: Abridged | undefined

  function add(part: Uint8Array): void {
    parts.push(part)
    size += part.length
    if (size <= maxBytes) return
    abridged ??= new Abridged(maxBytes / 2)
    for (const held of parts.splice(0)) abridged.add(held)
  }

  function endLine(output: TransformStreamDefaultController<Uint8Array>): void {
    for (const part of abridged ? [abridged.line()] : parts) output.enqueue(part)
    ;[parts, size, abridged] = [[], 0, undefined]
  }

  return new TransformStream({
    transform(chunk, output) {
      // A chunk is far shorter than the limit, so only its first line can be too long.
      const first = chunk.indexOf(newline) + 1
      if (first === 0) return add(chunk)
      const last = chunk.lastIndexOf(newline) + 1
      add(chunk.subarray(0, first))
      endLine(output)
      if (first < last) output.enqueue(chunk.subarray(first, last))
      if (last < chunk.length) add(chunk.subarray(last))
    },
    flush: endLine,
  })
}

class Abridged {
  readonly #kept: Buffer
  #length = 0
  /** What closes each open object and list. */
  readonly #open: number[] = []
  #string?: { start: number; bytes: number; escaped: boolean }
  #isCut = false

  constructor(budget: number) {
    this.#kept = Buffer.allocUnsafe(budget)
  }

  add(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length && !this.#isCut; index++) {
      const byte = bytes[index] ?? 0
      if (this.#string) this.#inString(this.#string, byte)
      else this.#inStructure(byte)
    }
  }

  line(): Buffer {
    const closing = this.#isCut ? this.#open.toReversed() : []
    return Buffer.concat([this.#kept.subarray(0, this.#length), Buffer.from(closing), Buffer.from('\n')])
  }

  #inStructure(byte: number): void {
    if (byte === newline) return
    // Between two values there is room left for a key and its string.
    if (byte === comma && this.#length > this.#kept.length - 3 * longestString) return void (this.#isCut = true)
    this.#kept[this.#length++] = byte
    const closer = closers.get(byte)
    if (byte === quote) this.#string = { start: this.#length, bytes: 0, escaped: false }
    else if (byte === this.#open.at(-1)) this.#open.pop()
    else if (closer !== undefined && this.#open.push(closer) > deepest) this.#isCut = true
  }

  #inString(string: { start: number; bytes: number; escaped: boolean }, byte: number): void {
    if (byte === quote && !string.escaped) {
      if (string.bytes > longestString)
        this.#length = string.start + this.#kept.write(leftOut(string.bytes), string.start)
      this.#kept[this.#length++] = byte
      this.#string = undefined
    } else {
      string.escaped = byte === backslash && !string.escaped
      if (++string.bytes <= longestString) this.#kept[this.#length++] = byte
    }
  }
}
