import type { Agent } from '../agent'
import { adapter } from './adapter'

export const dsh: Agent = {
  id: 'dsh',
  name: 'dsh',
  ...adapter,
}
