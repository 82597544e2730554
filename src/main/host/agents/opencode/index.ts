import type { Agent } from '../agent'
import { adapter } from './adapter'

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  mark: 'M5.5 2.5h-3v11h3M10.5 2.5h3v11h-3M8 6v4',
  // Its adapter names a model by provider and model.
  wordsFor: (kind, value) => (kind === 'model' ? value.slice(value.indexOf('/') + 1) : undefined),
  ...adapter,
  source: async (environment) => (await import('./source')).createSource(environment),
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: { load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
