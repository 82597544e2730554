/** The agents whose logs Rejoin reads by itself. */
import { createClaudeStore } from './claude/store'
import { createCodexStore } from './codex/store'
import { createDshStore } from './dsh/store'
import type { Environment, SessionStore } from './store'

export function createStores(environment: Environment): SessionStore[] {
  return [createClaudeStore(environment), createCodexStore(environment), createDshStore(environment)]
}
