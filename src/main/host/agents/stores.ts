/** The agents whose logs Rejoin reads by itself. */
import type { Environment } from '../environment'
import { createClaudeStore } from './claude/store'
import { createCodexStore } from './codex/store'
import { createDshStore } from './dsh/store'
import type { SessionStore } from './store'

export function createStores(environment: Environment): SessionStore[] {
  return Object.entries({ claude: createClaudeStore, codex: createCodexStore, dsh: createDshStore }).map(
    ([agent, create]) => Object.assign(create(environment), { agent }),
  )
}
