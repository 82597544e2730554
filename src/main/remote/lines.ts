/** Lines of JSON over a pair of streams, with a heartbeat, since a link that has died often says nothing. */
import type { Readable, Writable } from 'node:stream'
import { Failure, type Problem, toProblem } from '../../shared/problem'
import type { Port } from '../host/rpc'

/** Room for the largest message with its images, and for a long session's export. */
const longestLine = 128 * 1024 * 1024
const beatMs = 5000
/** Counted in beats, so that this end's own sleep or stall is not taken for the other's silence. */
const mostSilentBeats = 5
const newline = 0x0a

export class Lines {
  readonly #input: Readable
  readonly #output: Writable
  readonly #lines: AsyncGenerator<string, undefined>
  #silentBeats = 0

  constructor(input: Readable, output: Writable) {
    this.#input = input
    this.#output = output
    this.#lines = this.#read()
    // The input's end tells of it.
    output.on('error', () => {})
  }

  /** Undefined at the end. Empty lines are left out. */
  async next(): Promise<string | undefined> {
    return (await this.#lines.next()).value
  }

  /** From here on every line is a message. `ended` gives the cause, unless the other end just went. */
  messages(): { port: Port; ended: Promise<Problem | undefined> } {
    let receive: (message: unknown) => void
    const port: Port = {
      post: (message) => this.#post(message),
      listen: (listener) => (receive = listener),
    }
    const heart = setInterval(() => {
      if (++this.#silentBeats > mostSilentBeats) this.cut({ key: 'machines.silent' })
      else this.#output.write('\n')
    }, beatMs)
    const pump = async () => {
      for await (const line of this.#lines) receive(parse(line))
      return undefined
    }
    const ended = pump()
      .catch((error: unknown) => (error instanceof Failure ? error.problem : undefined))
      .finally(() => clearInterval(heart))
    return { port, ended }
  }

  expectSoon(): void {
    this.#silentBeats = mostSilentBeats - 1
  }

  cut(problem: Problem): void {
    this.#input.destroy(new Failure(problem))
  }

  #post(message: unknown): void {
    const line = Buffer.from(`${JSON.stringify(message)}\n`)
    if (line.length > longestLine) throw tooLong()
    if (this.#output.writableLength > 2 * longestLine) this.cut({ key: 'machines.silent' })
    else this.#output.write(line)
  }

  async *#read(): AsyncGenerator<string, undefined> {
    let parts: Buffer[] = []
    let length = 0
    for await (const chunk of this.#input as AsyncIterable<Buffer>) {
      this.#silentBeats = 0
      for (let start = 0; start < chunk.length;) {
        const found = chunk.indexOf(newline, start)
        const end = found < 0 ? chunk.length : found
        parts.push(chunk.subarray(start, end))
        if ((length += end - start) > longestLine) throw tooLong()
        start = end + 1
        if (found < 0) break
        const line = Buffer.concat(parts).toString()
        parts = []
        length = 0
        if (line) yield line
      }
    }
  }
}

export function parse(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch (error) {
    throw new Failure({ key: 'machines.malformed', detail: String(toProblem(error).values?.cause) })
  }
}

function tooLong(): Failure {
  return new Failure({ key: 'machines.tooLong', values: { megabytes: longestLine / 2 ** 20 } })
}
