import type { Agent } from '../agent'
import { adapter } from './adapter'
import { modes } from './modes'

const modeNames = new Map([
  [modes.interactive, 'Agent'],
  [modes.plan, 'Plan'],
  [modes.autopilot, 'Autopilot'],
])

export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot',
  mark: 'M14 2 2 7l4.6 2.4L9 14ZM6.6 9.4 10 6',
  wordsFor: (kind, value) => (kind === 'mode' ? modeNames.get(value) : undefined),
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createCopilotStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createCopilotStore(environment))
  },
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  context: { load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
