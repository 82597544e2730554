import type { Agent } from '../agent'
import { adapter } from './adapter'

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createClaudeStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createClaudeStore(environment))
  },
  context: { instructionFile: 'CLAUDE.md', load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
