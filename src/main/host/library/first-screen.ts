/** The newest sessions of all sources together, which are read and shown before any other. */
import type { StoredSession } from '../agents/source'

/** Enough rows to fill a tall window. */
export const firstScreenRows = 48

export class FirstScreen {
  #latestFirst: number[] = []

  /** Each source offers its newest once it has been scanned, and none waits for another. */
  offer(sessions: readonly StoredSession[]): void {
    const times = [...this.#latestFirst, ...sessions.map(({ modifiedAt }) => modifiedAt)]
    this.#latestFirst = times.sort((a, b) => b - a).slice(0, firstScreenRows)
  }

  /** Going by the sources that have been scanned so far. */
  has({ modifiedAt }: StoredSession): boolean {
    return modifiedAt >= (this.#latestFirst[firstScreenRows - 1] ?? -Infinity)
  }
}
