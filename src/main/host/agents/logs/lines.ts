/**
 * A log as lines, in either direction, in bounded memory. Finding a line reads blocks and keeps only the latest few;
 * its content is fetched and parsed when first asked for. CRLF, byte order marks and blank lines make no difference.
 */
import type { Bytes } from './bytes'
import { type Fields, parseFields } from './json'

export const maxRowBytes = 64 * 1024 * 1024

const blockBytes = 64 * 1024
const keptBlocks = 16
const headBytes = 100
const newline = 0x0a
const noBytes = Buffer.alloc(0)

/** Fresh memory costs more than reading into it, so each log's first blocks go where the last log's were. */
const spareBlocks: Buffer[] = []

export class Line {
  readonly start: number
  /** Where the next line starts. */
  readonly end: number
  readonly #lines: Lines
  #bytes?: Buffer
  #row?: Fields | null
  #head?: string

  constructor(lines: Lines, start: number, end: number) {
    this.#lines = lines
    this.start = start
    this.end = end
  }

  get tooLong(): boolean {
    return this.end - this.start > maxRowBytes
  }

  /** Empty for a line that is too long. */
  get bytes(): Buffer {
    return (this.#bytes ??= this.#lines.read(this.start, this.tooLong ? this.start : this.end))
  }

  /** Undefined for a line that is damaged or too long. */
  get row(): Fields | undefined {
    // Trimming also drops a byte order mark.
    if (this.#row === undefined) this.#row = parseFields(this.bytes.toString().trim()) ?? null
    return this.#row ?? undefined
  }

  /** Whether these bytes stand this far into the line. It makes no string and no buffer, so it can be asked of every line. */
  has(expected: Uint8Array, at = 0): boolean {
    const start = this.start + at
    return at >= 0 && start + expected.length <= this.end && this.#lines.has(expected, start)
  }

  /** Copies some of its bytes, from this far into it. */
  copy(at: number, target: Uint8Array, targetAt: number, length: number): void {
    this.#lines.copy(this.start + at, target, targetAt, length)
  }

  /** The first bytes, a character each: enough to tell a kind of row without parsing it. */
  get head(): string {
    return (this.#head ??= this.#lines.characters(this.start, Math.min(this.start + headBytes, this.end)))
  }
}

export class Lines {
  readonly size: number
  readonly #bytes: Bytes
  readonly #blocks = new Map<number, Buffer>()
  readonly #borrowed: Buffer[] = []
  /** The block that was last asked for, which is nearly always the next one too. */
  #latestBase = -1
  #latest: Buffer = noBytes

  constructor(bytes: Bytes) {
    this.#bytes = bytes
    this.size = bytes.size
  }

  /** The lines that start from `start` up to `end`. `start` is the start of a line. */
  *forwards(start = 0, end = this.size): Generator<Line> {
    while (start < end) {
      const line = new Line(this, start, this.#lineEnd(start))
      if (!isBlank(line)) yield line
      start = line.end
    }
  }

  /** The lines before `end`, latest first. */
  *backwards(end = this.size): Generator<Line> {
    while (end > 0) {
      const line = this.before(end)
      if (!isBlank(line)) yield line
      end = line.start
    }
  }

  /** The line that ends at this offset, which is above zero. */
  before(end: number): Line {
    return new Line(this, this.#lineStart(end - 1), end)
  }

  /** The line that holds this offset. */
  at(offset: number): Line {
    return new Line(this, this.#lineStart(offset), this.#lineEnd(offset))
  }

  /** The lines before `end` that hold this text, latest first, as far back as `floor`. Others are never looked at. */
  *containing(text: string, end = this.size, floor = 0): Generator<Line> {
    const needle = Buffer.from(text)
    while (end > Math.max(floor, 0)) {
      const base = baseOf(end - 1)
      const latest = end - base - needle.length
      const inside = latest < 0 ? -1 : this.#block(base).lastIndexOf(needle, latest)
      const seamCounts = base > 0 && base + needle.length > floor
      const hit = inside >= 0 ? base + inside : seamCounts ? this.#acrossSeam(needle, base, end) : undefined
      if (hit === undefined) end = base
      else {
        const line = this.at(hit)
        yield line
        end = line.start
      }
    }
  }

  read(start: number, end: number): Buffer {
    const base = baseOf(start)
    return end - base <= blockBytes
      ? this.#block(base).subarray(start - base, end - base)
      : this.#bytes.read(start, end)
  }

  has(expected: Uint8Array, start: number): boolean {
    const base = baseOf(start)
    const isInside = start + expected.length - base <= blockBytes
    const bytes = isInside ? this.#block(base) : this.read(start, start + expected.length)
    const from = isInside ? start - base : 0
    for (let index = 0; index < expected.length; index++) if (bytes[from + index] !== expected[index]) return false
    return true
  }

  /** For a few bytes, which this loop has copied before a call to `Buffer.copy` has begun. */
  copy(start: number, target: Uint8Array, targetAt: number, length: number): void {
    const base = baseOf(start)
    const isInside = start + length - base <= blockBytes
    const bytes = isInside ? this.#block(base) : this.read(start, start + length)
    const from = isInside ? start - base : 0
    for (let index = 0; index < length; index++) target[targetAt + index] = bytes[from + index] ?? 0
  }

  /** A character for each byte. Taking a view of the block first would double the cost. */
  characters(start: number, end: number): string {
    const base = baseOf(start)
    if (end - base > blockBytes) return this.#bytes.read(start, end).toString('latin1')
    return this.#block(base).toString('latin1', start - base, end - base)
  }

  /** The lines' bytes are not valid afterwards. */
  release(): void {
    spareBlocks.push(...this.#borrowed.splice(0))
    spareBlocks.splice(keptBlocks)
  }

  #acrossSeam(needle: Buffer, seam: number, end: number): number | undefined {
    const start = seam - needle.length + 1
    const around = [this.read(start, seam), this.read(seam, Math.min(end, seam + needle.length - 1))]
    const index = Buffer.concat(around).lastIndexOf(needle)
    return index < 0 ? undefined : start + index
  }

  #lineStart(offset: number): number {
    for (let end = offset; end > 0; end = baseOf(end - 1)) {
      const base = baseOf(end - 1)
      const index = this.#block(base).lastIndexOf(newline, end - 1 - base)
      if (index >= 0) return base + index + 1
    }
    return 0
  }

  #lineEnd(offset: number): number {
    for (let start = offset; start < this.size; start = baseOf(start) + blockBytes) {
      const base = baseOf(start)
      const index = this.#block(base).indexOf(newline, start - base)
      if (index >= 0) return base + index + 1
    }
    return this.size
  }

  #borrow(): Buffer {
    const memory = spareBlocks.pop() ?? Buffer.allocUnsafe(blockBytes)
    if (this.#borrowed.length < keptBlocks) this.#borrowed.push(memory)
    return memory
  }

  #block(base: number): Buffer {
    if (base === this.#latestBase) return this.#latest
    let block = this.#blocks.get(base)
    if (!block) {
      const [oldest] = this.#blocks.keys()
      if (oldest !== undefined && this.#blocks.size >= keptBlocks) this.#blocks.delete(oldest)
      block = this.#bytes.read(base, Math.min(base + blockBytes, this.size), () => this.#borrow())
      this.#blocks.set(base, block)
    }
    this.#latestBase = base
    return (this.#latest = block)
  }
}

/** `work` has to be synchronous, and to keep none of the lines' bytes. */
export function peekLines<T>(bytes: Bytes, work: (lines: Lines) => T): T {
  const lines = new Lines(bytes)
  try {
    return work(lines)
  } finally {
    lines.release()
  }
}

/** Closes the bytes afterwards. */
export function withLines<T>(bytes: Bytes, work: (lines: Lines) => T): T {
  try {
    return peekLines(bytes, work)
  } finally {
    bytes.close()
  }
}

function baseOf(offset: number): number {
  return offset - (offset % blockBytes)
}

function isBlank(line: Line): boolean {
  return line.end - line.start < 16 && line.bytes.toString().trim() === ''
}
