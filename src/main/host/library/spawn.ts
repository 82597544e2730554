/** It imports next to nothing, so that the thread can start while the rest of the app is being loaded. */
import { getCompileCacheDir } from 'node:module'
import { dirname } from 'node:path'
import type { Worker } from 'node:worker_threads'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/**
 * A runaway log ends the thread and not the app. Below 1 GB, V8 also lets far less garbage build up. Each megabyte of the
 * young generation stays resident, and more than four make no search faster.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 768 }

export function spawnLibraryThread(): Worker {
  // A thread takes the place for compiled code only from its environment.
  const compiled = getCompileCacheDir()
  const env = { ...process.env, ...(compiled && { NODE_COMPILE_CACHE: dirname(compiled) }) }
  return createWorker({ resourceLimits, env })
}
