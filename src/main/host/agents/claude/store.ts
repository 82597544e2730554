/** Claude Code's store: `projects/<folder>/<session>.jsonl`, and its subagents' logs (see `subagent-logs.ts`). */
import { join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { namesBelow } from '../../../paths'
import type { Environment } from '../../environment'
import { openBytes } from '../logs/bytes'
import { agentHome, entriesOf, entryPath, logFileAt } from '../logs/files'
import { withLines } from '../logs/lines'
import type { LogFile, LogStore } from '../logs/store'
import { claudeHolders } from './holders'
import { pathOf } from './ids'
import { claudeHistory } from './log'
import { openLog } from './parts'
import { setupOf } from './permissions/logged-setup'
import { agentIdOf, otherPlaces, startOf, subagentLogs } from './subagent-logs'
import { summarize } from './summary'
import { leadingSummaries } from './titles'

const logName = /^(?!agent-)([\w-]+)\.jsonl$/
/** A subagent can start this long after its call was logged, since the call may wait for the user. */
const quietMs = 24 * 60 * 60 * 1000

export function createClaudeStore(environment: Environment): LogStore {
  const home = agentHome(environment, 'CLAUDE_CONFIG_DIR', '.claude')
  const projects = join(home, 'projects')
  const running = join(home, 'sessions')
  const folders = (problems?: Problem[]): string[] =>
    entriesOf(projects, problems).map(({ name }) => join(projects, name))
  /** The size of each quiet log that had no subagent's log beside it when it was scanned. A new subagent adds to the log first. */
  const childless = new Map<string, number>()

  return {
    roots: [projects, running],
    ...claudeHistory,
    assembledRows: [
      '<command-name>',
      '<bash-input>',
      '"name":"mcp__',
      '"tool_reference"',
      '](file:',
      '<user-memory-input>',
    ],
    blockStarts: ['"text":"', '"thinking":"'],

    relatedLogs: (file) => (childless.get(file.path) === file.size ? [] : subagentLogs(file)),
    logNames: '*.jsonl',
    mayTitleOthers: (file) => withLines(openBytes(file.path), leadingSummaries).length > 0,

    async scan() {
      const files: LogFile[] = []
      const problems: Problem[] = []
      const quietBefore = Date.now() - quietMs
      childless.clear()
      for (const folder of folders(problems)) {
        const names = new Set(entriesOf(folder, problems).map(({ name }) => name))
        const hasAgents = names.values().some((name) => name.startsWith('agent-'))
        for (const name of names) {
          const sessionId = logName.exec(name)?.[1]
          const file = sessionId && logFileAt(sessionId, entryPath(folder, name), problems)
          if (!file) continue
          files.push(file)
          if (file.modifiedAt < quietBefore && !hasAgents && !names.has(file.sessionId))
            childless.set(file.path, file.size)
        }
      }
      return { files, problems }
    },

    affects(path) {
      if (namesBelow(running, path)) return 'holders'
      const names = namesBelow(projects, path)
      if (!names) return undefined
      const [, name, below] = names
      if (name === undefined) return 'unknown'
      const agentId = agentIdOf(path)
      const top = agentId && below === undefined ? startOf(path).sessionId : name
      const sessionId = agentId && top ? `${top}:${agentId}` : logName.exec(name)?.[1]
      return sessionId === undefined ? undefined : { sessionId }
    },

    async locate(sessionId, knownPath) {
      const { top, agentId } = pathOf(sessionId)
      if (!top) return undefined
      const known = knownPath && logFileAt(sessionId, knownPath)
      if (known) return known
      const name = agentId ? join(top, 'subagents', `agent-${agentId}.jsonl`) : `${top}.jsonl`
      const copies = folders().flatMap((folder) => logFileAt(sessionId, join(folder, name)) ?? [])
      if (copies.length > 0 || !agentId) return copies.sort((a, b) => b.modifiedAt - a.modifiedAt)[0]
      return folders()
        .values()
        .filter((folder) => logFileAt(top, join(folder, `${top}.jsonl`)))
        .flatMap((folder) => otherPlaces(folder, top, agentId))
        .map((path) => logFileAt(sessionId, path))
        .find(Boolean)
    },

    async summarize(file) {
      const { bytes, owner } = openLog(file)
      return withLines(bytes, (lines) => summarize(file, lines, owner))
    },
    setup: async (file) => withLines(openBytes(file.path), setupOf),
    holders: () => claudeHolders(running),
  }
}
