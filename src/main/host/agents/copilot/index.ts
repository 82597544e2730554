import type { Agent } from '../agent'

export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot',
  program: 'copilot',
  sharing: 'session',
}
