import type { Agent } from '../agent'

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  program: 'opencode',
  sharing: 'session',
}
