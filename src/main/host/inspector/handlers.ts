/**
 * The inspector's calls, answered in a thread of its own so that a long pass delays nothing else.
 * The thread starts when something on screen needs it, and ends, with all that it holds, soon after nothing does.
 */
import type { Emit, Handlers } from '../../../shared/ipc'
import type { FolderMove, SessionRef } from '../../../shared/session'
import { builtInAgent } from '../agents'
import type { CommandSettings } from '../agents/environment'
import type { Environment } from '../environment'
import { OnDemand } from '../threads/on-demand'
import type { Inspector, InspectorCall } from './inspector'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/** Long enough that going back and forth between tabs does not read the log again. */
const lingerMs = 60_000
/** A runaway log ends the thread and not the app. */
const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 1024 }

interface Host {
  environment(): Promise<Environment>
  settings(): CommandSettings
  emit: Emit
  movesOf(ref: SessionRef): FolderMove[] | undefined
}

export function inspectorHandlers({ environment, settings, emit, movesOf }: Host): Handlers<InspectorCall> {
  /** The id of the watch that is running. */
  let watch: number | undefined
  const thread = new OnDemand<Inspector>({
    environment,
    lingerMs,
    start: (options) => createWorker({ ...options, resourceLimits }),
    crash: { key: 'inspector.crashed' },
    isNeeded: () => watch !== undefined,
    started: (current) => current.subscribe('onUpdate', [(update) => emit('inspector.update', update)]),
    crashed(problem) {
      if (watch !== undefined) emit('inspector.update', { id: watch, facts: {}, problem })
      watch = undefined
    },
  })

  /** The thread, told of Settings as they are now. If that fails, so does the call that follows. */
  function configured(): OnDemand<Inspector> {
    thread.call('setCommands', settings()).catch(() => {})
    return thread
  }

  return {
    async 'inspector.watch'(input) {
      const need = input.need === 'tasks' && !builtInAgent(input.agent)?.context?.taskSigns ? undefined : input.need
      const running = watch !== undefined
      watch = need && input.id
      if (need || running) await configured().call('inspector.watch', { ...input, need, moves: movesOf(input) })
    },
    async 'inspector.leave'() {
      watch = undefined
      if (thread.isActive) await thread.call('inspector.leave', undefined)
    },
    'inspector.compaction': (input) => thread.call('inspector.compaction', input),
    'inspector.injected': (input) => thread.call('inspector.injected', input),
    'inspector.row': (input) => thread.call('inspector.row', input),
    'inspector.instructions': (input) =>
      configured().call('inspector.instructions', { ...input, moves: movesOf(input) }),
    'inspector.digest': (input) => configured().call('inspector.digest', input),
  }
}
