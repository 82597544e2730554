import { foldRows } from '../../../shared/fold'
import type { Emit, Handlers } from '../../../shared/ipc'
import type { sessionCalls } from '../../../shared/ipc/sessions'
import { loadTranslator } from '../../../shared/locales/translate'
import { builtInAgent } from '../agents'
import type { LiveSessions } from '../live/live-sessions'
import type { Library, Unsubscribe } from '../library/library'
import type { AgentLists } from './agent-lists'
import { LoglessSearch } from './logless-search'
import { searchSessions } from './search'
import type { SessionList } from './session-list'
import { setupWords } from './setup-words'
import { Viewer } from './viewer'

/** Three of them on one screen stay under a megabyte. */
const smallImageCharacters = 300_000

interface Parts {
  library: Library
  liveSessions: LiveSessions
  sessions: SessionList
  agentLists: AgentLists
  emit: Emit
  closing: AbortSignal
}

export function sessionHandlers({
  library,
  liveSessions,
  sessions,
  agentLists,
  emit,
  closing,
}: Parts): Handlers<
  Exclude<keyof typeof sessionCalls, 'session.isGone' | 'folders.move'> | 'session.find' | 'session.markdown'
> {
  const viewer = new Viewer(library, liveSessions, sessions, emit, closing)
  const logless = new LoglessSearch({
    shown: (ref) => viewer.recordOf(ref)?.items,
    read: (ref) => liveSessions.read(ref),
  })
  const searches = new Map<'all' | 'one', { id: number; stop: Unsubscribe }>()
  closing.addEventListener('abort', () => searches.forEach(({ stop }) => stop()))
  return {
    'sessions.list': () => sessions.snapshot(),
    'sessions.refresh': async () => {
      await library.refresh()
      await agentLists.refresh()
    },
    'sessions.visible': (refs) => library.prioritize(refs),
    'session.find': ({ sessionId, agent }) => sessions.find(sessionId, agent),
    'session.markdown': async ({ language, ...ref }) => {
      const summary = sessions.get(ref)
      if (!summary || sessions.isStored(ref)) return library.markdown(ref, language)
      const items = viewer.recordOf(ref)?.items ?? (await liveSessions.read(ref))
      const { sessionMarkdown } = await import('../../../shared/markdown')
      return sessionMarkdown(summary, foldRows(items), await loadTranslator(language))
    },
    'session.open': (ref) => viewer.open(ref),
    'session.leave': () => viewer.leave(),
    'session.page': ({ before, ...ref }) => liveSessions.page(ref, before),
    'session.setup': async (ref) => setupWords(await liveSessions.setup(ref), builtInAgent(ref.agent)),
    'session.image': ({ locator, ...ref }) => library.image(ref, locator),
    'session.smallImage': async ({ locator, ...ref }) => {
      const url = await library.image(ref, locator)
      return url.length <= smallImageCharacters ? url : undefined
    },
    'search.prepare': () => library.prepareSearch(),
    'search.start': ({ id, query }) => {
      const kind = query.session ? 'one' : 'all'
      searches.get(kind)?.stop()
      const stop = searchSessions({ library, logless, sessions, viewer }, query, (progress) =>
        emit('search.progress', { id, ...progress }),
      )
      searches.set(kind, { id, stop })
    },
    'search.stop': ({ id }) => {
      for (const search of searches.values()) if (search.id === id) search.stop()
    },
  }
}
