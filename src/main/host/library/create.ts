/** The library itself, on the calling thread. */
import type { Presence } from '../../../shared/presence'
import { Failure } from '../../../shared/problem'
import { localRef, type SessionRef, type SessionSummary } from '../../../shared/session'
import { builtInAgents } from '../agents'
import type { AgentEnvironments } from '../agents/environment'
import type { Appended } from '../agents/source'
import type { Environment } from '../environment'
import { Catalog } from './catalog'
import { appended, follow } from './follow'
import type { Library, Unsubscribe } from './library'
import { acrossRestarts } from './list-feed'
import { readConversation, type Target } from './read-all'
import { Searcher, type SearcherOptions } from './search/searcher'
import { areSame, openSources, type StoringAgent } from './sources'

/** Without `inherited`, it has no sources until `setEnvironment`. */
export function createLibrary(
  inherited?: Environment,
  byAgent: AgentEnvironments = {},
  agents: readonly StoringAgent[] = builtInAgents,
  searchOptions?: SearcherOptions,
): Library {
  /** Each change to it follows the last, and every call waits for the changes before it. */
  let catalog = openSources(inherited ? agents : [], { ...inherited }, byAgent).then((sources) => new Catalog(sources))
  let feed: ReturnType<typeof acrossRestarts> | undefined
  let presenceListener: ((presences: Presence[]) => void) | undefined
  let environmentOf = (agent: string) => byAgent[agent] ?? { ...inherited }
  const searcher = new Searcher(
    {
      catalog: () => catalog,
      isWatched: () => feed !== undefined,
      environmentOf: (agent) => environmentOf(agent),
      open,
      describe,
    },
    searchOptions,
  )
  const subscriptions = new Set<Unsubscribe>()

  async function locate(ref: SessionRef): Promise<Target | undefined> {
    const current = await catalog
    const source = current.sources.get(ref.agent)
    const session = await source?.locate(ref.sessionId, current.entry(ref)?.session)
    return source && session && { agent: ref.agent, source, session }
  }

  async function open(ref: SessionRef): Promise<Target> {
    const target = await locate(ref)
    if (!target) throw new Failure({ key: 'library.noLog', values: { id: ref.sessionId } })
    return target
  }

  function startOver(earlier: Catalog, sources = earlier.sources): Catalog {
    earlier.close()
    const next = new Catalog(sources)
    const own = feed
    own?.restarted()
    if (own)
      next.watch(
        (patch) => feed === own && own.take(patch),
        (presences) => presenceListener?.(presences),
      )
    return next
  }

  function track(stop: Unsubscribe): Unsubscribe {
    subscriptions.add(stop)
    return () => {
      subscriptions.delete(stop)
      stop()
    }
  }

  async function describe({ agent, source, session }: Target): Promise<SessionSummary> {
    const current = await catalog
    const entry = current.entry(localRef(agent, session.sessionId))
    // A session that is not listed, or is damaged at its start, can still be opened by its id.
    const summary = (session.revision === entry?.session.revision && entry.summary) ||
      (await source.summarize(session).catch(() => undefined)) || { cwd: '' }
    await current.checkMarks([summary.cwd], agent)
    return current.describe(agent, session, summary)
  }

  return {
    async setEnvironment(nextInherited, nextByAgent = {}) {
      environmentOf = (agent) => nextByAgent[agent] ?? nextInherited
      const opening = openSources(agents, nextInherited, nextByAgent)
      catalog = catalog.then(async (current) => {
        const sources = await opening
        return areSame(sources, current.sources) ? current : startOver(current, sources)
      })
      await catalog
    },

    watch(listener) {
      const own = (feed = acrossRestarts(listener))
      catalog = catalog.then(startOver)
      return () => {
        if (feed !== own) return
        feed = undefined
        catalog = catalog.then(startOver)
      }
    },

    async list(scope, limit) {
      const current = await catalog
      return (limit === undefined ? current : new Catalog(current.sources, { scope, limit })).list(scope, limit)
    },

    watchPresences(listener) {
      presenceListener = listener
      return () => {
        if (presenceListener === listener) presenceListener = undefined
      }
    },

    presences: async () => (await catalog).presences(),
    refresh: async () => (await catalog).refresh(),
    prioritize: async (refs) => (await catalog).prioritize(refs),

    async find(sessionId, agent) {
      for (const id of agent === undefined ? (await catalog).sources.keys() : [agent]) {
        const target = await locate(localRef(id, sessionId)).catch(() => undefined)
        if (target) return describe(target)
      }
      return undefined
    },

    async page(ref, before) {
      const { source, session } = await open(ref)
      return source.page(session, before)
    },

    async end(ref) {
      const target = await locate(ref)
      return (await target?.source.page(target.session, undefined, 1))?.end
    },

    async after(ref, from) {
      const target = await locate(ref)
      if (!target) return 'stale'
      const stretches: Pick<Appended, 'items' | 'end'>[] = []
      for await (const change of appended(target.source, target.session, from)) {
        if (change === 'stale') return change
        stretches.push(change)
      }
      return { items: stretches.flatMap(({ items }) => items), end: stretches.at(-1)?.end ?? from }
    },

    follow(ref, from, listener) {
      if (!agents.some((agent) => agent.id === ref.agent && agent.source)) return () => {}
      return track(follow(open(ref), from, listener))
    },

    async setup(ref) {
      const target = await locate(ref)
      return (await target?.source.setup?.(target.session)) ?? {}
    },

    async image(ref, locator) {
      const { source, session } = await open(ref)
      if (!source.image) throw new Failure({ key: 'logs.imageGone' })
      const { mimeType, data } = await source.image(session, locator)
      return `data:${mimeType};base64,${Buffer.from(data).toString('base64')}`
    },

    async holders({ agent, sessionId }) {
      const holders = (await (await catalog).sources.get(agent)?.holders?.()) ?? []
      return holders.filter((holder) => holder.sessionId === sessionId)
    },

    prepareSearch: () => searcher.prepare(),

    search(query, listener) {
      const controller = new AbortController()
      const stop = track(() => controller.abort())
      void searcher.search(query, listener, controller.signal).finally(stop)
      return stop
    },

    async markdown(ref, language) {
      const target = await open(ref)
      const { source, session } = target
      const [{ sessionMarkdown }, t, summary, { rows }] = await Promise.all([
        import('../../../shared/markdown'),
        import('../../../shared/locales/translate').then(({ loadTranslator }) => loadTranslator(language)),
        describe(target),
        readConversation(source, session),
      ])
      const title = (await source.refine?.(session))?.title ?? summary.title
      return sessionMarkdown({ ...summary, title }, rows, t)
    },

    async close() {
      feed = undefined
      for (const stop of subscriptions) stop()
      await searcher.close()
      ;(await catalog).close()
    },
  }
}
