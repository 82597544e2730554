/** Gemini CLI's store. `layout.ts` says where its logs are. */
import type { Problem } from '../../../../shared/problem'
import type { Environment } from '../../environment'
import type { LogStore } from '../logs/store'
import { Folders } from './folders'
import { type GeminiFile, Layout } from './layout'
import { geminiHistory } from './log'
import { geminiHome, projectRoots } from './paths'
import { geminiHolders } from './presence/holders'
import { observe } from './presence/status'
import { hasTurns, summarize } from './summary'
import { masked } from './tools'
import { isWholeFile } from './whole-file'

export function createGeminiStore(environment: Environment): LogStore {
  const layout = new Layout(projectRoots(environment), hasTurns)
  const folders = new Folders()

  return {
    roots: layout.roots,
    ...geminiHistory,
    assembledRows: ['I ran the following shell command', masked],

    async scan() {
      const problems: Problem[] = []
      return { files: layout.sessionsIn(layout.projects(problems), problems), problems }
    },
    affects: (path) => layout.affects(path),
    locate: async (sessionId, knownPath) => layout.locate(sessionId, knownPath),
    summarize: async (file) => summarize(file, folders),

    relatedLogs: (file: GeminiFile) => [...(file.earlier ?? []), ...layout.subagentsOf(file)].map(({ path }) => path),
    logNames: '*.{json,jsonl}',
    // The offsets are of the file, which is then not what is read.
    itemsAt: async (file: GeminiFile, offsets) =>
      file.earlier || isWholeFile(file.path) ? undefined : geminiHistory.itemsAt(file, offsets),

    // No mode is logged, and of the model only the one that `auto` chose. A terminal restores neither.
    setup: async () => ({}),
    holders: () => geminiHolders(geminiHome(environment), layout, folders),
    observe: observe(layout),
  }
}
