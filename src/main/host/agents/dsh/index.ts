import type { Agent } from '../agent'
import { adapter } from './adapter'

export const dsh: Agent = {
  id: 'dsh',
  name: 'dsh',
  mark: 'M8 1.6 14.4 8 8 14.4 1.6 8ZM6 8h4',
  // Its adapter names a model by a list of provider and model, in JSON.
  wordsFor: (kind, value) => (kind === 'model' ? /"([^"]*)"\]$/.exec(value)?.[1] : undefined),
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createDshStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createDshStore(environment))
  },
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: {
    instructionFile: 'AGENTS.md',
    taskSigns: /^task(_begin$|_end$|_fold$|-marks:)/,
    load: () => import('./context'),
  },
  permissions: async () => (await import('./permissions')).permissions,
  upkeep: async () => (await import('./upkeep')).dshUpkeep,
}
