/** Copilot's store. `layout.ts` says where its logs are. */
import { namesBelow } from '../../../paths'
import type { Environment } from '../../environment'
import { openBytes } from '../logs/bytes'
import { withLines } from '../logs/lines'
import type { LogStore } from '../logs/store'
import { holdersIn } from './holders'
import { idOf, logOf, scanLogs } from './layout'
import { copilotHistory } from './log'
import { sessionsFolder } from './paths'
import { setupOf } from './permissions/logged-setup'
import { observer } from './status'
import { summarize } from './summary'
import { readWorkspace } from './workspace'

export function createCopilotStore(environment: Environment): LogStore {
  const folder = sessionsFolder(environment)
  const renamed = new Set<string>()

  return {
    roots: [folder],
    ...copilotHistory,
    assembledRows: ['"mcpToolName"', '"tool.user_requested"', '[Resource link: '],
    relatedLogs: () => [],

    scan: async () => scanLogs(folder),
    locate: async (sessionId) => logOf(folder, sessionId),

    affects(path) {
      const [name = '', file] = namesBelow(folder, path) ?? []
      const sessionId = idOf(name)
      if (sessionId === undefined) return undefined
      if (file === undefined || file === 'events.jsonl') return { sessionId }
      if (file !== 'workspace.yaml') return file.startsWith('inuse.') ? 'holders' : undefined
      renamed.add(sessionId)
      return 'titles'
    },
    retitled() {
      const ids = [...renamed]
      renamed.clear()
      return ids
    },

    async summarize(file) {
      const workspace = await readWorkspace(file.path)
      return withLines(openBytes(file.path), (lines) => summarize(file, lines, workspace))
    },
    setup: async (file) => withLines(openBytes(file.path), setupOf),
    holders: holdersIn(folder),
    observe: observer(folder),
  }
}
