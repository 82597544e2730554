import { once } from 'node:events'
import type { RepairPlan } from '../../shared/doctor'
import type { Handlers } from '../../shared/ipc'
import type { doctorCalls } from '../../shared/ipc/doctor'
import { type Outcome, unwrap } from '../../shared/problem'
import type { Environment } from '../agents/store'
import { type Examined, examine } from './examine'
import type { StoreFindings } from './stores'
import type { Job } from './worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

interface Host extends Examined {
  environment(): Promise<Environment>
}

export function doctorHandlers(host: Host): Handlers<keyof typeof doctorCalls> {
  async function inThread<T>(job: Job): Promise<T> {
    const worker = createWorker({ workerData: { job, environment: { ...(await host.environment()) } } })
    const [outcome] = await once(worker, 'message')
    return unwrap(outcome as Outcome<T>)
  }

  return {
    'doctor.check': () => examine(host, () => inThread<StoreFindings>({ kind: 'check' })),
    'repair.plan': (move) => inThread<RepairPlan[]>({ kind: 'plan', move }),
    // Even a repair that fails may have moved some sessions.
    'repair.apply': (move) => inThread<RepairPlan[]>({ kind: 'apply', move }).finally(() => host.library.refresh()),
  }
}
