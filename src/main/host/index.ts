/** Everything in the main process that is not about the desktop, joined up behind the IPC contract. */
import { foldRows } from '../../shared/fold'
import type { Emit } from '../../shared/ipc'
import { type Language, translator } from '../../shared/locales'
import { type SessionRef, sessionKey } from '../../shared/session'
import type { Settings } from '../../shared/settings'
import { listAgents } from './agents'
import { createChannels } from './live/create'
import type { Channels, ChannelsHost } from './live/channels'
import { doctorHandlers } from './doctor/handlers'
import type { Environment } from './environment'
import { inspectorHandlers } from './inspector/handlers'
import { startLibrary } from './library/client'
import { AgentLists } from './sessions/agent-lists'
import { sessionHandlers } from './sessions/handlers'
import type { Moves } from './sessions/moved-folders'
import { SessionList } from './sessions/session-list'
import { workspaceHandlers } from './workspace/handlers'

export interface ServicesHost {
  emit: Emit
  /** Chromium sets environment variables until it is ready, and a thread that reads one meanwhile crashes the process. */
  ready: Promise<unknown>
  settings(): Settings
  /** Resolves once the login shell's environment is known. */
  environment(): Promise<Environment>
  installedAdapter(agent: string): Promise<string | undefined>
  movedFolders(): Moves
  modes: ChannelsHost['modes']
  trusted: ChannelsHost['trusted']
}

export type Services = ReturnType<typeof startServices>

export function startServices(host: ServicesHost) {
  const { emit, environment } = host
  // The list does not wait for the login shell, which seldom moves a store.
  const library = startLibrary({ ...process.env }, host.ready)
  const channels: Channels = createChannels({
    ...host,
    library,
    find: (ref) => sessions.find(ref.sessionId, ref.agent),
  })
  const sessions: SessionList = new SessionList(library, channels, host.movedFolders, async () => {
    await storesKnown
    await agentLists.asked()
  })
  const agentLists = new AgentLists(sessions, channels, () => listAgents(host.settings()))
  const storesKnown = environment().then((variables) => library.setEnvironment(variables))

  sessions.onChange((patch) => emit('sessions.patch', patch))
  channels.events.on('state', (ref, state) => emit('chat.state', { key: sessionKey(ref), state }))

  return {
    sessions,
    channels,
    handlers: {
      ...sessionHandlers({ library, channels, sessions, agentLists, emit }),
      ...channels.handlers,
      ...inspectorHandlers({ environment, emit }),
      ...doctorHandlers({ ...host, library, channels }),
      ...workspaceHandlers({ environment }),
    },
    async markdown(ref: SessionRef, language: Language): Promise<string> {
      const summary = sessions.get(ref)
      if (!summary || sessions.isStored(ref)) return library.markdown(ref, language)
      const items = channels.record(ref)?.items ?? (await channels.read(ref))
      const { sessionMarkdown } = await import('../../shared/markdown')
      return sessionMarkdown(summary, foldRows(items), translator(language))
    },
    async shutdown(): Promise<void> {
      await channels.shutdown()
      await library.close()
    },
  }
}
