import type { Agent } from '../agent'
import { adapter } from './adapter'

const modeNames = new Map([
  ['read-only', 'Read-only'],
  ['workspace-write', 'Workspace access'],
  ['agent', 'Auto review'],
  ['agent-full-access', 'Full access'],
])

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  mark: 'M8 1.7 13.5 4.85v6.3L8 14.3 2.5 11.15v-6.3ZM7 6.1 8.9 8 7 9.9',
  wordsFor: (kind, value) => (kind === 'mode' ? (modeNames.get(value) ?? value.split(':')[1]) : undefined),
  leavesScreen: true,
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createCodexStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createCodexStore(environment))
  },
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: { instructionFile: 'AGENTS.md', load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
