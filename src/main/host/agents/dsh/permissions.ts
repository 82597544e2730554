import type { Freedom } from '../freedom'
import type { Permissions } from '../permissions'

const freedoms = new Map<string, Freedom>([
  ['read-only', 'asks'],
  ['workspace-write', 'runs'],
  ['danger-full-access', 'everything'],
])

/** A new session has no mode until its log names one. */
export const permissions: Permissions = {
  freedom: (mode, _cwd, env) => freedoms.get(mode ?? env.DSH_PERMISSION_MODE ?? ''),
}
