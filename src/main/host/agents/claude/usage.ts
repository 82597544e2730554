/**
 * Claude Code's model calls. A reply has a row for each block, all with the reply's id, and only the last has its whole
 * output. A session is read together with the subagents in its folder, since the cost that it logs covers them.
 */
import { dirname, join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import type { Environment } from '../../environment'
import { openBytes } from '../logs/bytes'
import { agentHome, entriesOf, logFileAt } from '../logs/files'
import { withUpperDrive } from '../logs/folder'
import { type Fields, fields, records, string, time } from '../logs/json'
import { withLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import type { StoredSession } from '../source'
import type { LoggedCall, SessionUsage, UsageSource } from '../usage'
import { type CostState, priceCalls } from './cost'
import { isTop, pathOf } from './ids'
import { tokensOf } from './rows'
import { agentIdOf, logsBelow } from './subagent-logs'
import { writtenBefore } from './version'

interface Session extends StoredSession {
  /** Its own log comes first, unless that has been deleted. */
  logs: LogFile[]
}

interface Reading {
  calls: Map<string, LoggedCall>
  states: CostState[]
  cwd?: string
  /** The session that the rows name. */
  named?: string
  /** The session that the last copied reply came from. */
  forkedFrom?: string
  partial?: boolean
}

/** Most bytes are in rows that say within their first few hundred that they are no reply. Any other row is parsed. */
const headBytes = 384
const idle =
  /^\{(?:"type":"(?!assistant|cost-state|relocated)|"parentUuid":[^{]*?"(?:type":"(?:user|progress)"|attachment":))/

export function createUsageSource(environment: Environment): UsageSource<Session> {
  const projects = join(agentHome(environment, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects')
  return {
    async list() {
      const problems: Problem[] = []
      const sessions = entriesOf(projects, problems).flatMap(({ name }) => sessionsIn(join(projects, name), problems))
      return { sessions, problems }
    },
    read: async (session) => usageOf(session),
  }
}

function sessionsIn(project: string, problems: Problem[]): Session[] {
  const names = new Set(entriesOf(project, problems).map(({ name }) => name))
  const ids = new Set(names.values().map((name) => name.replace(/\.jsonl$/, '')))
  return [...ids].flatMap((sessionId) => {
    const own = names.has(`${sessionId}.jsonl`) ? [join(project, `${sessionId}.jsonl`)] : []
    const below = names.has(sessionId) ? logsBelow(join(project, sessionId, 'subagents')) : []
    const logs = [...own, ...below].flatMap((path) => logFileAt(sessionId, path, problems) ?? [])
    if (logs.length === 0) return []
    const revision = logs.map(({ size, modifiedAt, path }) => `${size} ${modifiedAt} ${path}`).join('\n')
    return { sessionId, logs, revision, modifiedAt: Math.max(...logs.map(({ modifiedAt }) => modifiedAt)) }
  })
}

function usageOf({ sessionId, logs }: Session): SessionUsage {
  // Before 2.1 a subagent's log lies beside the sessions, and only its rows tell whose it is.
  const isSubagent = sessionId.startsWith('agent-')
  const reading: Reading = { calls: new Map(), states: [] }
  for (const [index, log] of logs.entries()) {
    try {
      readLog(log, reading, isSubagent || agentIdOf(log.path) ? undefined : sessionId)
    } catch (error) {
      if (index === 0) throw error
      reading.partial = true
    }
  }
  const calls = [...reading.calls.values()]
  const { states, forkedFrom, named, cwd, partial } = reading
  return {
    calls: [...calls, ...priceCalls(calls, states, () => statesOf(forkedFrom, logs[0]))],
    cwd: cwd && withUpperDrive(cwd),
    parentId: isSubagent ? named : undefined,
    partial,
  }
}

/** `own` is the id that the log's own rows carry, if it is a top session's. */
function readLog(log: LogFile, reading: Reading, own: string | undefined): void {
  let waiting: CostState[] = []
  withLines(openBytes(log.path), (lines) => {
    for (const line of lines.forwards()) {
      const head = lines.characters(line.start, Math.min(line.start + headBytes, line.end))
      if (reading.cwd !== undefined && idle.test(head)) continue
      const { row } = line
      // The last row may still be being written.
      reading.partial ||= !row && line.end < lines.size && line.bytes.includes('"usage"')
      if (!row) continue
      reading.cwd = (row.type === 'relocated' ? string(row.relocatedCwd) : undefined) ?? reading.cwd ?? string(row.cwd)
      reading.named ??= string(row.sessionId)
      if (row.type === 'cost-state' && own) {
        const state = { row, until: Infinity }
        reading.states.push(state)
        waiting.push(state)
      } else if (row.type === 'assistant') {
        const at = time(row.timestamp) ?? log.modifiedAt
        takeReply(row, at, reading, own)
        for (const state of waiting) state.until = at
        if (waiting.length > 0) waiting = []
      }
    }
  })
}

function takeReply(row: Fields, at: number, reading: Reading, own: string | undefined): void {
  const message = fields(row.message)
  const id = string(message.id) || string(row.uuid) || undefined
  const model = string(message.model)
  const origin = originOf(row, own)
  reading.forkedFrom = origin ?? reading.forkedFrom
  // Before 2.0 a copy has no mark, and only its later time tells it from the original.
  const copied = origin !== undefined || isOld(row)
  const cost = typeof row.costUSD === 'number' ? row.costUSD : undefined
  keep(reading.calls, { id, at, model, copied, cost, ...tokensOf(row) })
  // An advisor's call, and a compaction by the server, are not in the reply's own counts.
  for (const [index, usage] of records(fields(message.usage).iterations).entries()) {
    if (usage.type !== 'advisor_message' && usage.type !== 'compaction') continue
    const tokens = tokensOf({ message: { usage } })
    keep(reading.calls, { id: id && `${id}:${index}`, at, model: string(usage.model) ?? model, copied, ...tokens })
  }
}

/** The session that a reply was copied from. Each generation of Claude Code marks that differently. */
function originOf({ forkedFrom, requestSessionId, sessionId }: Fields, own: string | undefined): string | undefined {
  if (own === undefined) return undefined
  const origin = string(fields(forkedFrom).sessionId ?? requestSessionId ?? sessionId)
  return origin === own ? undefined : origin
}

let lastVersion: { version: unknown; isOld: boolean } | undefined

function isOld(row: Fields): boolean {
  const { version } = row
  if (!lastVersion || lastVersion.version !== version) lastVersion = { version, isOld: writtenBefore(row, '2.0.0') }
  return lastVersion.isOld
}

function keep(calls: Map<string, LoggedCall>, call: LoggedCall): void {
  const key = call.id ?? `#${calls.size}`
  const earlier = calls.get(key)
  if (earlier && earlier.output > call.output) return
  if (earlier) {
    call.at = Math.min(call.at, earlier.at)
    call.copied = earlier.copied
  }
  calls.set(key, call)
}

/** None for a session that is gone. */
function statesOf(sessionId: string | undefined, beside: LogFile | undefined): CostState[] {
  if (!sessionId || !beside || !isTop(sessionId) || !pathOf(sessionId).top) return []
  const log = logFileAt(sessionId, join(dirname(beside.path), `${sessionId}.jsonl`))
  const reading: Reading = { calls: new Map(), states: [] }
  try {
    if (log) readLog(log, reading, sessionId)
  } catch {
    // It is reported when it is read for its own calls.
  }
  return reading.states
}
