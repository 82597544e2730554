/** Libraries over scratch stores, and searches of them. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { storeOf } from './stores'
import { writers } from './writers/index.ts'
import { bestFirst } from '../../src/shared/search'
import { createRawSearch } from '../../src/main/host/agents/logs/raw-search'
import { logSource } from '../../src/main/host/agents/logs/source'
import { createLibrary } from '../../src/main/host/library/create'
import { createHelper } from '../../src/main/host/library/search/helper'
import { Memory } from '../../src/main/host/library/search/memory'

/** As for a large store, which is what ripgrep is started for. */
const alwaysRipgrep = createRawSearch({ fewBytes: 0 })

/** Options for a helper that takes part in any search. It has sources of its own, and gets only copies. */
export function withHelper(agents, calls = []) {
  const startHelper = async () => {
    const helper = createHelper(agents)
    const call = async (name, ...args) => {
      const answer = structuredClone(await helper[name](...structuredClone(args)))
      calls.push(name)
      return answer
    }
    return { call, end: async () => {} }
  }
  return { helpers: 1, fewestSessions: 0, sessionsAtOnce: 2, startHelper }
}

export function libraryOf(agents, options?, environment = {}) {
  const library = createLibrary(environment, {}, agents, options)
  onTestFinished(() => library.close())
  return library
}

export function scratch() {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-search-'))
  const stores = Object.fromEntries(Object.keys(writers).map((agent) => [agent, storeOf(agent, home).store]))
  const agentsWith = (change = (source) => source) =>
    Object.entries(stores).map(([id, store]) => ({ id, source: async () => change(logSource(store)) }))
  const ownAgents = Object.keys(writers).map((id) => ({ id, source: async () => logSource(storeOf(id, home).store) }))
  const fresh = (options?) => libraryOf(agentsWith(), options)
  const large = (source) => ({
    ...source,
    narrowed: undefined,
    search: source.search.isOnThread ? source.search : alwaysRipgrep,
  })
  const asLarge = (calls?) => libraryOf(agentsWith(large), withHelper(ownAgents, calls))
  onTestFinished(() => rmSync(home, { recursive: true }))
  return { home, stores, fresh, asLarge, ownAgents }
}

/** Resolves once a search has been followed by reading this many sessions into memory. */
export async function warmed(library, sessions) {
  const keep = vi.spyOn(Memory.prototype, 'keep')
  await search(library, { text: 'nowhere', toolOutput: true })
  const kept = () => new Set(keep.mock.calls.map(([{ session }]) => session.sessionId)).size
  await expect.poll(kept, { timeout: 20_000 }).toBe(sessions)
  keep.mockRestore()
  return library
}

export function search(library, query) {
  const results = []
  return new Promise((resolve, reject) =>
    library.search(query, (progress) => {
      results.push(...progress.results)
      if (progress.problem) reject(new Error(JSON.stringify(progress.problem)))
      if (progress.done) resolve(results.sort(bestFirst))
    }),
  )
}

export const brief = (results) =>
  results.map(({ sessionId, rank, matches }) => [sessionId, matches.map((match) => match.rowId ?? 'title'), rank])
export const saying = (prompt, say = 'Yes.') => ({ prompt, steps: [{ say }] })
