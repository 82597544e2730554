import type { Agent } from '../agent'
import { adapter } from './adapter'

export const dsh: Agent = {
  id: 'dsh',
  name: 'dsh',
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createDshStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createDshStore(environment))
  },
  context: {
    instructionFile: 'AGENTS.md',
    taskSigns: /^task(_begin$|_end$|_fold$|-marks:)/,
    load: () => import('./context'),
  },
  upkeep: async () => (await import('./upkeep')).dshUpkeep,
}
