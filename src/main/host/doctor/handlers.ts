import type { Handlers } from '../../../shared/ipc'
import type { doctorCalls } from '../../../shared/ipc/doctor'
import { OnDemand } from '../threads/on-demand'
import { type Examined, examine } from './examine'
import type { Jobs } from './worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import start from './worker?nodeWorker'

export function doctorHandlers(host: Examined): Handlers<keyof typeof doctorCalls> {
  const { environment, library } = host
  // A job blocks its thread, so each gets its own.
  const thread = () => new OnDemand<Jobs>({ start, environment, lingerMs: 0, crash: { key: 'common.threadCrashed' } })
  return {
    'doctor.check': () => examine(host, () => thread().call('check', host.settings())),
    'repair.plan': (move) => thread().call('plan', move, host.settings()),
    // Even a repair that fails may have moved some sessions.
    'repair.apply': (move) =>
      thread()
        .call('apply', move, host.settings())
        .then((plans) => {
          for (const plan of plans) host.moved.noteRepair(plan)
          return plans
        })
        .finally(() => library.refresh()),
  }
}
