import type { Emit, Handlers } from '../../../shared/ipc'
import type { sessionCalls } from '../../../shared/ipc/sessions'
import type { Channels } from '../live/channels'
import type { Library, Unsubscribe } from '../library/library'
import type { AgentLists } from './agent-lists'
import { searchSessions } from './search'
import type { SessionList } from './session-list'
import { Viewer } from './viewer'

interface Parts {
  library: Library
  channels: Channels
  sessions: SessionList
  agentLists: AgentLists
  emit: Emit
}

export function sessionHandlers({
  library,
  channels,
  sessions,
  agentLists,
  emit,
}: Parts): Handlers<keyof typeof sessionCalls> {
  const viewer = new Viewer(library, channels, sessions, emit)
  const searches = new Map<'all' | 'one', { id: number; stop: Unsubscribe }>()
  return {
    'sessions.list': () => sessions.snapshot(),
    'sessions.refresh': async () => {
      await library.refresh()
      await agentLists.refresh()
    },
    'sessions.visible': (refs) => library.prioritize(refs),
    'session.open': (ref) => viewer.open(ref),
    'session.leave': () => viewer.leave(),
    'session.page': ({ before, ...ref }) => library.page(ref, before),
    'session.setup': (ref) => channels.setup(ref),
    'session.image': ({ locator, ...ref }) => library.image(ref, locator),
    'search.start': ({ id, query }) => {
      const kind = query.session ? 'one' : 'all'
      searches.get(kind)?.stop()
      const stop = searchSessions({ library, channels, sessions, viewer }, query, (progress) =>
        emit('search.progress', { id, ...progress }),
      )
      searches.set(kind, { id, stop })
    },
    'search.stop': ({ id }) => {
      for (const search of searches.values()) if (search.id === id) search.stop()
    },
  }
}
