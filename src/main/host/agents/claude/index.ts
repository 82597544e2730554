import type { Agent } from '../agent'
import { adapter } from './adapter'

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  mark: 'M12.6 4.4a5.8 5.8 0 1 0 0 7.2M8 7.3a.7.7 0 1 0 0 1.4a.7.7 0 1 0 0-1.4',
  wordsFor: (kind, value) => (kind === 'mode' && value === 'default' ? 'Manual' : undefined),
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createClaudeStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createClaudeStore(environment))
  },
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: { instructionFile: 'CLAUDE.md', load: () => import('./context') },
  retention: async () => (await import('./retention')).retention,
  permissions: async () => (await import('./permissions')).permissions,
}
