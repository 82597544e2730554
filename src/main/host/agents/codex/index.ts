import type { Agent } from '../agent'
import { adapter } from './adapter'

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createCodexStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createCodexStore(environment))
  },
  context: { instructionFile: 'AGENTS.md', load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
