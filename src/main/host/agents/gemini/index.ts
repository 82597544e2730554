import type { Agent } from '../agent'

export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  program: 'gemini',
  sharing: 'session',
}
