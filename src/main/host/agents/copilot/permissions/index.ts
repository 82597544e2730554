import type { Permissions } from '../../permissions'
import { modes } from '../modes'
import { start } from './start'
import { trust } from './trust'

export const permissions: Permissions = {
  trust,
  start,
  freedom(mode, _, { COPILOT_ALLOW_ALL: allowsAll = '' }) {
    if (mode === modes.autopilot || /^\s*(true|1|yes|on|y)\s*$/i.test(allowsAll)) return 'everything'
    return mode === modes.plan ? 'plans' : 'asks'
  },
}
