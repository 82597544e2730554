/**
 * The inspector's calls, answered in a thread of its own so that a long pass delays nothing else.
 * The thread starts when something on screen needs it, and ends, with all that it holds, soon after nothing does.
 */
import type { Emit, Handlers } from '../../../shared/ipc'
import type { FactsUpdate } from '../../../shared/ipc/inspector'
import { contextSources } from '../agents/contexts'
import type { Environment } from '../environment'
import { OnDemand } from '../threads/on-demand'
import type { InspectorCall } from './inspector'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/** Long enough that going back and forth between tabs does not read the log again. */
const lingerMs = 60_000
/** A runaway log ends the thread and not the app. */
const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 1024 }

interface Host {
  environment(): Promise<Environment>
  emit: Emit
}

export function inspectorHandlers({ environment, emit }: Host): Handlers<InspectorCall> {
  /** The id of the watch that is running. */
  let watch: number | undefined
  const thread = new OnDemand<Handlers<InspectorCall>, FactsUpdate>({
    environment,
    lingerMs,
    start: (options) => createWorker({ ...options, resourceLimits }),
    crash: { key: 'inspector.crashed' },
    isNeeded: () => watch !== undefined,
    event: (update) => emit('inspector.update', update),
    ended(problem) {
      if (watch !== undefined) emit('inspector.update', { id: watch, facts: {}, problem })
      watch = undefined
    },
  })

  return {
    async 'inspector.watch'(input) {
      const need = input.need === 'tasks' && !contextSources.get(input.agent)?.taskSigns ? undefined : input.need
      const running = watch !== undefined
      watch = need && input.id
      if (need || running) await thread.call('inspector.watch', { ...input, need })
    },
    async 'inspector.leave'() {
      watch = undefined
      if (thread.isActive) await thread.call('inspector.leave', undefined)
    },
    'inspector.fold': (input) => thread.call('inspector.fold', input),
    'inspector.injected': (input) => thread.call('inspector.injected', input),
    'inspector.row': (input) => thread.call('inspector.row', input),
    'inspector.instructions': (input) => thread.call('inspector.instructions', input),
    'inspector.digest': (input) => thread.call('inspector.digest', input),
  }
}
