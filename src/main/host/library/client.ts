import { getCompileCacheDir } from 'node:module'
import { dirname } from 'node:path'
import type { AgentEnvironments } from '../agents/environment'
import type { Environment } from '../environment'
import type { Library } from './library'
import { remoteLibrary } from './remote'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/**
 * A runaway log ends the thread and not the app. Below 1 GB, V8 also lets far less garbage build up. Each megabyte of the
 * young generation stays resident, and more than four make no search faster.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 768 }

/** The library in a thread of its own. */
export function startLibrary(inherited: Environment, ready: Promise<unknown>, byAgent?: AgentEnvironments): Library {
  // A thread takes the place for compiled code only from its environment.
  const compiled = getCompileCacheDir()
  const env = { ...process.env, ...(compiled && { NODE_COMPILE_CACHE: dirname(compiled) }) }
  return remoteLibrary(
    [{ ...inherited }, byAgent],
    (workerData) => createWorker({ workerData, resourceLimits, env }),
    ready,
  )
}
