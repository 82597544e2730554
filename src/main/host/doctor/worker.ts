/** The thread that works on the stores. */
import { workerData } from 'node:worker_threads'
import type { Move } from '../../../shared/doctor'
import { serve } from '../threads/serve'
import { applyRepairs, checkStores, planRepairs } from './stores'

const jobs = {
  check: () => checkStores(workerData),
  plan: (move: Move) => planRepairs(workerData, move),
  apply: (move: Move) => applyRepairs(workerData, move),
}

export type Jobs = typeof jobs

serve(() => jobs)
