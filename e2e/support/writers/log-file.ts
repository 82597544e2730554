/** What the writers share: a file of JSON lines, with a clock and ids that follow from the session's id. */
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SessionScript, Step, Turn, WrittenSession } from './script.ts'

const stepMilliseconds = 1500

export class LogFile {
  readonly path: string
  readonly #id: string
  #rows: string[] = []
  #ids = 0
  #now: number

  constructor(path: string, id: string, start: number) {
    this.path = path
    this.#id = id
    this.#now = start
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, '')
  }

  get now(): number {
    return this.#now
  }

  get timestamp(): string {
    return new Date(this.#now).toISOString()
  }

  tick(): void {
    this.#now += stepMilliseconds
  }

  uuid(): string {
    return `${(++this.#ids).toString(16).padStart(8, '0')}${this.#id.slice(8)}`
  }

  add(row: object): void {
    this.#rows.push(`${JSON.stringify(row)}\n`)
  }

  flush(): void {
    appendFileSync(this.path, this.#rows.splice(0).join(''))
  }

  /** Writes the script's turns, and dates the file. */
  fill(sessionId: string, script: SessionScript, writeTurn: (turn: Turn) => void): WrittenSession {
    const write = (turn: Turn) => {
      writeTurn(turn)
      this.flush()
    }
    for (const turn of script.turns) write(turn)
    this.flush()
    if (script.updatedAt !== undefined) utimesSync(this.path, new Date(script.updatedAt), new Date(script.updatedAt))
    const append = (turn: Turn) => {
      this.#now = Math.max(this.#now, Date.now())
      write(turn)
    }
    return { sessionId, path: this.path, append }
  }
}

/** Early enough for the turns to end by `updatedAt`, where their number is known. */
export function startOf({ turns, updatedAt = Date.now() }: SessionScript): number {
  const steps = Array.isArray(turns) ? turns.reduce((sum, turn) => sum + turn.steps.length + 1, 0) : 1000
  return updatedAt - steps * stepMilliseconds
}

export function reportOf(steps: Step[]): string {
  return steps.findLast((step) => 'say' in step)?.say ?? ''
}
