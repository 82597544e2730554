/** Gemini CLI logs the tokens of each reply. Its calls for summaries, titles and the choice of a model are not logged. */
import type { Problem } from '../../../../shared/problem'
import type { Environment } from '../../environment'
import { string, time } from '../logs/json'
import { withLines } from '../logs/lines'
import type { StoredSession } from '../source'
import type { LoggedCall, UsageSource } from '../usage'
import { Folders } from './folders'
import { type GeminiFile, Layout, parseId } from './layout'
import { openLog } from './log'
import { tokensOf } from './messages'
import { projectRoots } from './paths'
import { messageOf } from './records'
import { folderOf, hasTurns } from './summary'

export function createUsageSource(environment: Environment): UsageSource<GeminiFile & StoredSession> {
  const layout = new Layout(projectRoots(environment), hasTurns)
  const folders = new Folders()
  return {
    async list() {
      const problems: Problem[] = []
      const files = layout
        .sessionsIn(layout.projects(problems), problems)
        .flatMap((file) => [file, ...layout.subagentsOf(file)])
      return {
        sessions: files.map((file) => ({ ...file, revision: `${file.size} ${file.modifiedAt} ${file.path}` })),
        problems,
      }
    },

    async read(file) {
      const calls = new Map<string, LoggedCall>()
      const cwd = withLines(openLog(file), (lines) => {
        let later: string | undefined
        for (const line of lines.containing('"tokens":{')) {
          // A reply is written again for each of its calls, and its last line will do.
          if (line.head === later) continue
          later = line.head
          const message = messageOf(line) ?? {}
          const [id = '', tokens, at = file.modifiedAt] = [
            string(message.id),
            tokensOf(message),
            time(message.timestamp),
          ]
          if (tokens && !calls.has(id)) calls.set(id, { id, at, model: string(message.model), ...tokens })
        }
        return folderOf(file, lines, folders)
      })
      const { top, agentId } = parseId(file.sessionId)
      return { calls: [...calls.values()].reverse(), parentId: agentId && top, cwd }
    },
  }
}
