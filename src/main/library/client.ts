import type { Environment } from '../agents/store'
import type { Library } from './library'
import { remoteLibrary } from './remote'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/** Caps the thread's heap, so that a runaway log ends the thread and not the app, and garbage is collected early. */
const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 1024 }

/** The library in a thread of its own. */
export function startLibrary(environment: Environment): Library {
  return remoteLibrary(environment, (workerData) => createWorker({ workerData, resourceLimits }))
}
