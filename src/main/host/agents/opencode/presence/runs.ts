/**
 * The debug log that all of OpenCode's processes append to, about once a second. It is the only record of which one
 * runs which session, and of a request for permission. Each line names its writer's run.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { fileState } from '../database'

/** This much of the log's end is read at first. */
const tailBytes = 8 * 1024 * 1024
const longestLine = 64 * 1024
const most = { runs: 200, sessions: 32, requests: 16 }

const news = /^timestamp=(\S+) level=\w+ run=(\w+) message=(?:loop session\.id=(\w+)|asking id=\w+ permission=(\S+))/gm

export interface Run {
  /** When it last worked on each session, the latest last. */
  sessions: Map<string, number>
  requests: { at: number; permission: string }[]
}

export class RunLog {
  readonly path: string
  readonly #runs = new Map<string, Run>()
  #offset = 0

  constructor(path: string) {
    this.path = path
  }

  get state(): string {
    return fileState(this.path) ?? ''
  }

  /** The runs whose lines end at these offsets. A process's place in the file is the end of the last that it wrote. */
  runsAt(offsets: readonly number[]): (Run | undefined)[] {
    if (!offsets.some(Boolean)) return []
    const file = openSync(this.path, 'r')
    try {
      this.#catchUp(file)
      return offsets.map((offset) => {
        const lines = textIn(file, Math.max(0, offset - longestLine), offset)
        return this.#runs.get(/ run=(\w+) /.exec(lines.slice(lines.lastIndexOf('\ntimestamp=') + 1))?.[1] ?? '')
      })
    } finally {
      closeSync(file)
    }
  }

  #catchUp(file: number): void {
    const { size } = fstatSync(file)
    const start = Math.max(size < this.#offset ? 0 : this.#offset, size - tailBytes)
    const text = textIn(file, start, size)
    const whole = text.slice(0, text.lastIndexOf('\n') + 1)
    this.#offset = start + whole.length
    for (const match of whole.matchAll(news)) {
      // Copies, since a slice would keep all of the text in memory.
      const [time = '', id = '', sessionId, permission = ''] = structuredClone(match.slice(1))
      const run = this.#runs.get(id) ?? { sessions: new Map(), requests: [] }
      setLatest(this.#runs, id, run, most.runs)
      const at = Date.parse(time)
      if (sessionId) setLatest(run.sessions, sessionId, at, most.sessions)
      else run.requests = [...run.requests, { at, permission }].slice(-most.requests)
    }
  }
}

function setLatest<Value>(map: Map<string, Value>, key: string, value: Value, size: number): void {
  map.delete(key)
  map.set(key, value)
  if (map.size > size) map.delete(map.keys().next().value ?? '')
}

/** One character for each byte. */
function textIn(file: number, start: number, end: number): string {
  const bytes = Buffer.allocUnsafe(end - start)
  return bytes.toString('latin1', 0, readSync(file, bytes, 0, bytes.length, start))
}
