/** Usage is read in a thread of its own, which ends, with all that it holds, soon after the last report. */
import type { Handlers } from '../../../shared/ipc'
import type { usageCalls } from '../../../shared/ipc/usage'
import { agentEnvironments } from '../agents/environment'
import type { HostParts } from '../parts'
import { OnDemand } from '../threads/on-demand'
import type { Directory } from './report'
import type { UsageService } from './service'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/** Long enough to look at a session and come back. */
const lingerMs = 120_000
const sessionLimit = 50
/** A runaway store ends the thread and not the app. */
const resourceLimits = { maxOldGenerationSizeMb: 2048 }

type Parts = Pick<HostParts, 'environment' | 'settings' | 'emit' | 'sessions' | 'moved'>

export function usageHandlers({
  environment,
  settings,
  emit,
  sessions,
  moved,
}: Parts): Handlers<keyof typeof usageCalls> {
  const thread = new OnDemand<UsageService>({
    environment,
    lingerMs,
    start: (options) => createWorker({ ...options, resourceLimits }),
    crash: { key: 'usage.crashed', remedies: ['retry'] },
    started: (current) => current.subscribe('onProgress', [(progress) => emit('usage.progress', progress)]),
  })
  const directory: Directory = {
    listed: (ref) => sessions.get(ref),
    place: (logged) => moved.place(logged),
    find: ({ sessionId, agent }) => sessions.find(sessionId, agent),
  }
  /** Counts the calls, so that a report which is still waiting for the login shell knows that it was cancelled. */
  let latest = 0

  return {
    async 'usage.report'({ id, timeZone, filter, picked, measure, grouping }) {
      const own = ++latest
      const environments = agentEnvironments(settings(), await environment())
      if (own !== latest) return undefined
      const request = { environments, timeZone, since: filter.since, agent: filter.agent }
      const [reading, { chartOf, entriesOf, reportOf }] = await Promise.all([
        thread.call('read', id, request),
        import('./report'),
      ])
      if (!reading) return undefined
      const entries = await entriesOf(reading, filter, directory)
      const narrowed = picked ? entries.filter(({ day }) => day >= picked.since && day <= picked.until) : entries
      const report = await reportOf(reading, narrowed, { measure, sessionLimit }, directory)
      return { ...report, chart: chartOf(entries, grouping, measure) }
    },

    async 'usage.cancel'() {
      latest++
      if (thread.isActive) await thread.call('cancel')
    },
  }
}
