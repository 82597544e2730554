/** All that happens on one machine, behind the host contract. It runs on plain Node. */
import { isDeepStrictEqual } from 'node:util'
import type { Worker } from 'node:worker_threads'
import type { Emit, Handlers, Host, HostCallName, HostListener } from '../../shared/ipc'
import { thisMachine } from '../../shared/session'
import type { Settings } from '../../shared/settings'
import { findAgent, listAgents, packageOf } from './agents'
import { agentEnvironment, agentEnvironments } from './agents/environment'
import { doctorHandlers } from './doctor/handlers'
import type { Environment } from './environment'
import { expiryHandlers } from './expiry/handlers'
import { handoffHandlers } from './handoff/handlers'
import { HostData } from './host-data'
import { inspectorHandlers } from './inspector/handlers'
import { AvailableAgents } from './install/available-agents'
import { installedAdapter } from './install/installed'
import { Installer } from './install/installer'
import { receivingHandlers } from './install/receiving'
import { remoteLibrary } from './library/remote'
import { spawnLibraryThread } from './library/spawn'
import type { LiveSessions } from './live/live-sessions'
import { createLiveSessions } from './live/create'
import { afterLaunch } from './pacing'
import type { HostParts } from './parts'
import { presenceHandlers } from './presence/handlers'
import { stockShells } from './processes/shells'
import { reviewHandlers } from './review/handlers'
import { AgentLists } from './sessions/agent-lists'
import { sessionHandlers } from './sessions/handlers'
import { MovedFolders } from './sessions/moved-folders'
import { SessionList } from './sessions/session-list'
import { Trust } from './trust/trust'
import { undoHandlers } from './undo/handlers'
import { Snapshots } from './undo/snapshots'
import { Views } from './undo/views'
import { usageHandlers } from './usage/handlers'
import { workspaceHandlers } from './workspace/handlers'

export { shellCommand } from './processes/shell-command'
export { listAgents }

export interface HostOptions {
  /** Where the host keeps its own files. */
  folder: string
  settings: Settings
  /** The login shell's. Unless it is `whole`, a store may be somewhere else than it says. */
  environment: Promise<{ variables: Environment; whole: boolean }>
  /** From `spawnLibraryThread`, if one has been started ahead. */
  libraryThread?: Worker
}

export interface SharedHost extends Host {
  settings(): Settings
  /** The host as a further window sees it, with a view and searches of its own, until that is `gone`. */
  join(gone: AbortSignal): Host
}

export function startHost(options: HostOptions): SharedHost {
  const { folder, libraryThread } = options
  let { settings } = options
  const { emit, listen } = eventChannel()
  // Nobody listens yet while the files are being read.
  const data = new HostData(folder, (problem) => queueMicrotask(() => emit('host.problem', problem)))
  const variables = options.environment.then((found) => found.variables)
  const moved = new MovedFolders(data.folders.value, (value) => data.folders.set(value))
  const closing = new AbortController()
  const unfinished = new Set<Promise<unknown>>()
  const shared = {
    emit,
    settings: () => settings,
    environment: () => variables,
  }

  // The list does not wait for the login shell, which seldom moves a store.
  const library = remoteLibrary(
    [{ ...process.env }, agentEnvironments(settings, process.env)],
    spawnLibraryThread,
    libraryThread,
  )
  const locateStores = () =>
    variables.then((found) => library.setEnvironment(found, agentEnvironments(settings, found)))
  let storesKnown = locateStores()
  afterLaunch(stockShells)
  const snapshots = new Snapshots({ ...shared, folder, changed: (ref) => emit('undo.changed', ref) })
  const liveSessions: LiveSessions = createLiveSessions({
    ...shared,
    library,
    modes: data.modes,
    models: data.models,
    trusted: data.trusted,
    recorder: snapshots.recorder,
    installedAdapter: (agent) => installedAdapter(folder, agent),
    find: (ref) => sessions.find(ref.sessionId, ref.agent),
  })
  const sessions: SessionList = new SessionList(library, liveSessions, moved, async () => {
    await storesKnown
    await agentLists.asked()
  })
  const agentLists = new AgentLists(sessions, liveSessions, () => listAgents(settings), data.begun)
  const available = new AvailableAgents({
    ...shared,
    changed: (choice) => emit('agents.changed', choice),
    arrived: () => void (storesKnown = locateStores()),
  })
  const installer = new Installer({ folder, emit, environment: variables, packageOf })

  liveSessions.events.on('abilities', (agent, abilities) => available.learn(agent, abilities))
  sessions.onChange((patch) => emit('sessions.patch', patch))
  liveSessions.events.on('state', (_ref, _state, change) => emit('chat.changed', change))

  const trust = new Trust(data.trusted, async (agent) => agentEnvironment(agent.id, settings, await variables))
  const questionBeforeRunning = async (agent: string, cwd: string) =>
    trust.questionBeforeRunning(findAgent(agent, settings), cwd)

  const views = new Views(snapshots, liveSessions)

  const parts = {
    ...shared,
    folder,
    library,
    liveSessions,
    sessions,
    moved,
    snapshots: views,
    questionBeforeRunning,
    closing: closing.signal,
    awaited<T>(work: Promise<T>) {
      unfinished.add(work)
      return work.finally(() => unfinished.delete(work))
    },
  }
  const forWindow = (own: Pick<HostParts, 'emit' | 'closing'>) => ({
    ...sessionHandlers({ ...parts, ...own, agentLists }),
    ...inspectorHandlers({ ...shared, ...own, movesOf: (ref) => sessions.get(ref)?.moves }),
    ...reviewHandlers({ ...parts, ...own }),
    ...usageHandlers({ ...parts, ...own }),
    ...receivingHandlers({ ...parts, ...own }),
  })
  const handlers: Handlers<HostCallName> = {
    ...forWindow(parts),
    ...liveSessions.handlers,
    ...presenceHandlers(parts),
    ...installer.handlers,
    ...doctorHandlers(parts),
    ...undoHandlers(parts, snapshots, views),
    ...handoffHandlers(parts),
    ...expiryHandlers(parts),
    ...workspaceHandlers(parts),

    'agents.list': () => available.look(),

    async 'session.isGone'({ agent, sessionId }) {
      const [found, { whole }] = await Promise.all([sessions.find(sessionId, agent), options.environment])
      return !found && whole && !sessions.mayLack(agent)
    },

    async 'folders.move'({ from, to, was }) {
      const saved = was ? moved.correct(from, was, to) : to && moved.locate(from, to)
      const misplaced = sessions.foldersMoved()
      await Promise.all([saved, ...misplaced.map(async (ref) => handlers['chat.disconnect'](ref))])
    },

    async 'host.configure'(next) {
      const sameAgents = isDeepStrictEqual(settings.customAgents, next.customAgents)
      settings = next
      await Promise.all([(storesKnown = locateStores()), available.look()])
      if (!sameAgents) await Promise.all([liveSessions.releaseOrphans(), handlers['sessions.refresh']()])
    },

    async 'host.shutdown'() {
      closing.abort()
      await Promise.allSettled([liveSessions.shutdown(), installer.shutdown(), ...unfinished])
      await Promise.allSettled([library.close(), data.flush(), snapshots.close()])
    },
  }

  return {
    call: async (name, input) => handlers[name](input as never),
    listen,
    settings: shared.settings,
    join(gone) {
      const own = eventChannel()
      const joined = { ...handlers, ...forWindow({ emit: own.emit, closing: AbortSignal.any([gone, closing.signal]) }) }
      gone.addEventListener(
        'abort',
        listen(({ name, payload }) => own.emit(name, payload)),
      )
      gone.addEventListener(
        'abort',
        () =>
          void Promise.allSettled([
            joined['inspector.leave'](undefined),
            joined['usage.cancel']({ machine: thisMachine }),
          ]),
      )
      return { call: async (name, input) => joined[name](input as never), listen: own.listen }
    },
  }
}

function eventChannel(): { emit: Emit; listen: Host['listen'] } {
  const listeners = new Set<HostListener>()
  return {
    emit(name, payload) {
      for (const listener of listeners) listener({ name, payload } as Parameters<HostListener>[0])
    },
    listen(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
