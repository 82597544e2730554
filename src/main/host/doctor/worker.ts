/** The thread that works on the stores. */
import { workerData } from 'node:worker_threads'
import type { Move } from '../../../shared/doctor'
import { agentEnvironments, type CommandSettings } from '../agents/environment'
import { serveThread } from '../threads/thread'
import { applyRepairs, checkStores, planRepairs } from './stores'

const jobs = {
  check: (settings: CommandSettings) => checkStores(workerData, agentEnvironments(settings, workerData)),
  plan: (move: Move, settings: CommandSettings) =>
    planRepairs(workerData, move, agentEnvironments(settings, workerData)),
  apply: (move: Move, settings: CommandSettings) =>
    applyRepairs(workerData, move, agentEnvironments(settings, workerData)),
}

export type Jobs = typeof jobs

serveThread(jobs)
