/** For the tests of the log readers. */
import type { Environment } from '../environment'
import { createClaudeStore } from './claude/store'
import { createCodexStore } from './codex/store'
import { createDshStore } from './dsh/store'
import type { LogStore } from './logs/store'

export function createStores(environment: Environment): (LogStore & { agent: string })[] {
  return Object.entries({ claude: createClaudeStore, codex: createCodexStore, dsh: createDshStore }).map(
    ([agent, create]) => Object.assign(create(environment), { agent }),
  )
}
