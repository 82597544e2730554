/** The library itself, on the calling thread. */
import type { HistoryItem } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { localRef, type SessionRef, type SessionSummary } from '../../../shared/session'
import type { SessionStore } from '../agents/store'
import { createStores } from '../agents/stores'
import type { Environment } from '../environment'
import { Catalog } from './catalog'
import { appended, follow } from './follow'
import type { Library, Unsubscribe } from './library'
import { acrossRestarts } from './list-feed'
import { readConversation } from './read-all'
import type { Target } from './search/scan'
import { Searcher } from './search/searcher'
import { isSameLog } from './shelf'

export function createLibrary(
  environment: Environment,
  storesOf: (environment: Environment) => readonly SessionStore[] = createStores,
): Library {
  let stores = storesOf(environment)
  let catalog = new Catalog(stores)
  let feed: ReturnType<typeof acrossRestarts> | undefined
  const searcher = new Searcher({ catalog: () => catalog, open, describe })
  const subscriptions = new Set<Unsubscribe>()

  const storeOf = (agent: string) => stores.find((store) => store.agent === agent)
  const locate = async (ref: SessionRef) => storeOf(ref.agent)?.locate(ref.sessionId, catalog.entry(ref)?.file.path)

  async function open(ref: SessionRef): Promise<Target> {
    const store = storeOf(ref.agent)
    const file = await locate(ref)
    if (store && file) return { store, file }
    throw new Failure({ key: 'library.noLog', values: { id: ref.sessionId } })
  }

  function startOver(): void {
    catalog.close()
    catalog = new Catalog(stores)
    feed?.restarted()
    if (feed) catalog.watch(feed.take)
  }

  function track(stop: Unsubscribe): Unsubscribe {
    subscriptions.add(stop)
    return () => {
      subscriptions.delete(stop)
      stop()
    }
  }

  async function describe({ store, file }: Target): Promise<SessionSummary> {
    const entry = catalog.entry(localRef(store.agent, file.sessionId))
    // A log that is not listed, or is damaged at its start, can still be opened by its id.
    const summary = (isSameLog(file, entry?.file) && entry?.summary) ||
      (await store.summarize(file).catch(() => undefined)) || { cwd: '' }
    await catalog.checkMarks([summary.cwd], store.agent)
    return catalog.describe(store.agent, file, summary)
  }

  return {
    async setEnvironment(next) {
      const found = storesOf(next)
      const rootsOf = (all: readonly SessionStore[]) => all.flatMap(({ roots }) => roots).join('\0')
      if (rootsOf(found) === rootsOf(stores)) return
      stores = found
      startOver()
    },

    watch(listener) {
      const own = (feed = acrossRestarts(listener))
      startOver()
      return () => {
        if (feed !== own) return
        feed = undefined
        startOver()
      }
    },

    list: (scope, limit) => (limit === undefined ? catalog : new Catalog(stores, { scope, limit })).list(scope, limit),
    refresh: () => catalog.refresh(),

    prioritize: async (refs) => catalog.prioritize(refs),

    async find(sessionId, agent) {
      for (const store of stores.filter((candidate) => agent === undefined || candidate.agent === agent)) {
        const file = await locate(localRef(store.agent, sessionId)).catch(() => undefined)
        if (file) return describe({ store, file })
      }
      return undefined
    },

    async page(ref, before) {
      const { store, file } = await open(ref)
      return store.page(file, before)
    },

    async end(ref) {
      const file = await locate(ref)
      return file && (await storeOf(ref.agent)?.page(file, undefined, 1))?.end
    },

    async after(ref, from) {
      const store = storeOf(ref.agent)
      const file = await locate(ref)
      if (!store || !file) return 'stale'
      const stretches: HistoryItem[][] = []
      for await (const change of appended(store, file, from)) {
        if (change === 'stale') return change
        stretches.push(change.items)
      }
      return stretches.flat()
    },

    follow(ref, from, listener) {
      const store = storeOf(ref.agent)
      if (!store) return () => {}
      let path = catalog.entry(ref)?.file.path
      const relocate = async () => {
        const file = await store.locate(ref.sessionId, path)
        path = file?.path
        return file
      }
      return track(follow(store, relocate, from, listener))
    },

    async setup(ref) {
      const file = await locate(ref)
      return (file && (await storeOf(ref.agent)?.setup(file))) ?? {}
    },

    async image(ref, locator) {
      const { store, file } = await open(ref)
      const { mimeType, data } = await store.image(file, locator)
      return `data:${mimeType};base64,${Buffer.from(data).toString('base64')}`
    },

    async holders({ agent, sessionId }) {
      const holders = (await storeOf(agent)?.holders()) ?? []
      return holders.filter((holder) => holder.sessionId === sessionId)
    },

    search(query, listener) {
      const controller = new AbortController()
      const stop = track(() => controller.abort())
      void searcher.search(query, listener, controller.signal).finally(stop)
      return stop
    },

    async markdown(ref, language) {
      const { store, file } = await open(ref)
      const [{ sessionMarkdown }, { translator }, session, { rows }] = await Promise.all([
        import('../../../shared/markdown'),
        import('../../../shared/locales'),
        describe({ store, file }),
        readConversation(store, file),
      ])
      const title = (await store.refine?.(file))?.title ?? session.title
      return sessionMarkdown({ ...session, title }, rows, translator(language))
    },

    async close() {
      catalog.close()
      searcher.close()
      for (const stop of subscriptions) stop()
    },
  }
}
