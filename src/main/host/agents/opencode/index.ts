import type { Agent } from '../agent'
import { adapter } from './adapter'

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  mark: 'M3.5 2h9v12h-9ZM6.5 8h3v3h-3Z',
  // Its adapter names a model by provider and model.
  wordsFor: (kind, value) => (kind === 'model' ? value.slice(value.indexOf('/') + 1) : undefined),
  ...adapter,
  source: async (environment) => (await import('./source')).createSource(environment),
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: { instructionFile: 'AGENTS.md', load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
