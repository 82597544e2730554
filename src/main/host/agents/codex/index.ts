import type { Agent } from '../agent'
import { adapter } from './adapter'

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  ...adapter,
  permissions: async () => (await import('./permissions')).permissions,
}
