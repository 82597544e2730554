import type { Agent } from '../agent'
import { adapter } from './adapter'

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  ...adapter,
  permissions: async () => (await import('./permissions')).permissions,
}
