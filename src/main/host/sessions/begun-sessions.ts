/**
 * Where the sessions that were begun in Rejoin are, for agents that only ACP can list. Only ids and folders are kept.
 * An id is dropped once its agent lists it, so that a session which the agent then deletes does not come back.
 */
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { localRef, type SessionSummary } from '../../../shared/session'
import { limits } from '../limits'

const place = z.object({ agent: z.string(), cwd: z.string(), sessionId: z.string().optional() })
type Place = z.infer<typeof place>

/** The latest first. */
export const begunFile = z.object({ sessions: z.array(place).default([]) })

interface Stored {
  readonly value: z.infer<typeof begunFile>
  set(value: z.infer<typeof begunFile>): Promise<void>
}

export class BegunSessions {
  readonly #file: Stored

  constructor(file: Stored) {
    this.#file = file
  }

  /** Those that the agent has never listed. */
  unlisted(agent: string): SessionSummary[] {
    return this.#of(agent).flatMap(({ sessionId, cwd }) =>
      sessionId === undefined ? [] : { ...localRef(agent, sessionId), cwd, updatedAt: 0 },
    )
  }

  folders(agent: string): string[] {
    return this.#of(agent).map(({ cwd }) => cwd)
  }

  add({ agent, sessionId, cwd }: Required<Place>): void {
    if (this.#of(agent).some((other) => other.sessionId === sessionId)) return
    this.#save([{ agent, cwd, sessionId }, ...this.#file.value.sessions])
  }

  /** Keeps only their folders, for an agent that has to be asked about each. */
  dropIds(agent: string, listed: ReadonlyMap<string, unknown>): void {
    const isDropped = (other: Place) => other.agent === agent && listed.has(other.sessionId ?? '')
    this.#save(this.#file.value.sessions.map((other) => (isDropped(other) ? { agent, cwd: other.cwd } : other)))
  }

  #of(agent: string): Place[] {
    return this.#file.value.sessions.filter((other) => other.agent === agent)
  }

  #save(places: Place[]): void {
    const distinct = new Map(places.map((one) => [JSON.stringify([one.agent, one.cwd, one.sessionId]), one]))
    const sessions = [...distinct.values()].slice(0, limits.begunSessions)
    // It holds in memory if it cannot be written, and is tried again before Rejoin quits.
    if (!isDeepStrictEqual(sessions, this.#file.value.sessions)) this.#file.set({ sessions }).catch(() => {})
  }
}
