import type { Agent } from '../agent'
import { adapter } from './adapter'

const modeNames = new Map([
  ['autoEdit', 'Auto Edit'],
  ['yolo', 'YOLO'],
])

export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  mark: 'M3 2.8h10M3 13.2h10M6 2.8v10.4M10 2.8v10.4',
  wordsFor: (kind, value) => (kind === 'mode' ? modeNames.get(value) : undefined),
  ...adapter,
  async source(environment) {
    const [{ logSource }, { createGeminiStore }] = await Promise.all([import('../logs/source'), import('./store')])
    return logSource(createGeminiStore(environment))
  },
  usage: async (environment) => (await import('./usage')).createUsageSource(environment),
  retention: async () => (await import('./retention')).retention,
  context: { load: () => import('./context') },
  permissions: async () => (await import('./permissions')).permissions,
}
