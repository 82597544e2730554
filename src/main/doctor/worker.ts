/** Does one job on the stores, answers, and ends. */
import { parentPort, workerData } from 'node:worker_threads'
import type { Move } from '../../shared/doctor'
import { settle } from '../../shared/problem'
import type { Environment } from '../agents/store'
import { applyRepairs, checkStores, planRepairs } from './stores'

export type Job = { kind: 'check' } | { kind: 'plan' | 'apply'; move: Move }

const { job, environment } = workerData as { job: Job; environment: Environment }

function run(): Promise<unknown> {
  if (job.kind === 'check') return checkStores(environment)
  return (job.kind === 'plan' ? planRepairs : applyRepairs)(environment, job.move)
}

void settle(run).then((outcome) => parentPort?.postMessage(outcome))
