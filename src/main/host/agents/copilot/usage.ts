/**
 * Newer versions of Copilot log each model call. Older ones log a total for each model when they exit, which goes on
 * from the last total if they have restored that. The oldest, and one that was killed, have only each reply's output.
 */
import type { TokenCounts } from '../../../../shared/items'
import type { Environment } from '../../environment'
import { openBytes } from '../logs/bytes'
import { fields, string, time } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import type { StoredSession } from '../source'
import type { LoggedCall, UsageSource } from '../usage'
import { dataOf, tokensOf, typeOf } from './events'
import { scanLogs } from './layout'
import { sessionsFolder } from './paths'
import { folderOf } from './summary'
import { readWorkspace } from './workspace'

const kinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const

export function createUsageSource(environment: Environment): UsageSource<LogFile & StoredSession> {
  return {
    async list() {
      const { files, problems } = scanLogs(sessionsFolder(environment))
      return {
        sessions: files.map((file) => ({ ...file, revision: `${file.size} ${file.modifiedAt} ${file.path}` })),
        problems,
      }
    },
    async read(file) {
      const workspace = await readWorkspace(file.path)
      return withLines(openBytes(file.path), (lines) => ({
        calls: callsIn(lines, file.modifiedAt),
        cwd: folderOf(lines, workspace),
      }))
    },
  }
}

/** A fork keeps the ids of the events that it copies. */
function callsIn(lines: Lines, modifiedAt: number): LoggedCall[] {
  const calls: LoggedCall[] = []
  const totals = new Map<string, Required<TokenCounts>>()
  /** Since the last exit. */
  let run = { recorded: false, replies: [] as LoggedCall[] }
  let model: string | undefined
  for (const line of lines.forwards()) {
    const type = typeOf(line)
    const call = (usage: unknown): LoggedCall => ({
      id: string(line.row?.id),
      at: time(line.row?.timestamp) ?? modifiedAt,
      model: string(fields(usage).model) ?? model,
      ...tokensOf(fields(usage)),
    })
    if (type === 'session.usage_record') {
      run.recorded = true
      calls.push(call(dataOf(line).usage))
    } else if (type === 'session.compaction_complete') {
      if (run.recorded && dataOf(line).compactionTokensUsed) calls.push(call(dataOf(line).compactionTokensUsed))
    } else if (type === 'assistant.message') {
      if (!run.recorded && dataOf(line).outputTokens) run.replies.push(call(dataOf(line)))
    } else if (type === 'session.start' || type === 'session.model_change') {
      model = string(dataOf(line).selectedModel ?? dataOf(line).newModel) ?? model
    } else if (type === 'session.shutdown') {
      const metrics = Object.entries(fields(dataOf(line).modelMetrics))
      for (const [name, { usage }] of metrics.map(([name, entry]) => [name, fields(entry)] as const)) {
        const total = tokensOf(fields(usage))
        const added = since(totals.get(name), total)
        totals.set(name, total)
        const { id, at } = call(usage)
        if (!run.recorded && kinds.some((kind) => added[kind] > 0))
          calls.push({ id: id && `${id}:${name}`, at, model: name, ...added })
      }
      run = { recorded: false, replies: metrics.length > 0 ? [] : run.replies }
    }
  }
  return [...calls, ...run.replies]
}

/** A total that is lower than the last has started from nothing. */
function since(last: Required<TokenCounts> | undefined, total: Required<TokenCounts>): Required<TokenCounts> {
  if (!last || kinds.some((kind) => total[kind] < last[kind])) return total
  const added = { ...total }
  for (const kind of kinds) added[kind] -= last[kind]
  return added
}
