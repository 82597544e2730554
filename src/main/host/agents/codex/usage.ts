/**
 * Codex's model calls, a rollout at a time. Current versions write a `token_usage_record` for each call. Older ones only
 * have `token_count`, which is written again whenever a limit changes, so only one that moves the running total is a call.
 * A copy of another session is passed over: Codex gives it new times, so its calls would fall on the wrong day.
 */
import { join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { known } from '../../../../shared/rows'
import type { Environment } from '../../environment'
import { agentHome, logFileAt } from '../logs/files'
import { withUpperDrive } from '../logs/folder'
import { type Fields, fields, isFields, number, string, time } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import type { StoredSession } from '../source'
import type { LoggedCall, LoggedQuota, SessionUsage, UsageSource } from '../usage'
import { startsWithCopy } from './copies'
import { openLineage, type Rollout, rolloutsIn, supersedes } from './rollouts'
import { eventOf, tokensOf } from './rows'
import { createCodexStore, parentOf } from './store'

type Session = StoredSession & LogFile

const headBytes = 160
const idle = /^\{[^{]*"type":"(?:response_item|compacted|world_state|event_msg","payload":\{"type":"(?!token_count))/

export function createUsageSource(environment: Environment): UsageSource<Session> {
  const home = agentHome(environment, 'CODEX_HOME', '.codex')
  const store = createCodexStore(environment)
  /** By rollout id. Reverting a thread starts a new rollout, and the turns in the old one were still paid for. */
  const rollouts = new Map<string, Rollout>()

  /** The running total that a fork, or a reverted thread, began with. */
  function inheritedTotal(path: string): Fields {
    const { bytes, parts } = openLineage(path, (id) => rollouts.get(id)?.path)
    return withLines(bytes, (lines) => {
      const infos = lines.containing('"token_count"', parts.at(-1)?.start).map(({ row }) => eventOf(row).info)
      return fields(infos.find(isFields)?.total_token_usage)
    })
  }

  return {
    async list() {
      const problems: Problem[] = []
      rollouts.clear()
      for (const root of ['sessions', 'archived_sessions']) {
        for (const rollout of rolloutsIn(join(home, root), problems)) {
          if (supersedes(rollout, rollouts.get(rollout.rolloutId))) rollouts.set(rollout.rolloutId, rollout)
        }
      }
      const files = [...rollouts.values()].flatMap(({ threadId, path }) => logFileAt(threadId, path, problems) ?? [])
      const sessions = files.map((file) => ({ ...file, revision: `${file.size} ${file.modifiedAt} ${file.path}` }))
      return { sessions, problems }
    },

    async read(file) {
      const { bytes, header, gaps } = openLineage(file.path, () => undefined)
      const usage = withLines(bytes, (lines) =>
        readRollout(lines, file, {
          copiedCounts: startsWithCopy(header) ? store.copiedCounts(file) : 0,
          total: () => (header.history_base == null ? {} : inheritedTotal(file.path)),
        }),
      )
      const cwd = usage.cwd ?? string(header.cwd)
      return {
        ...usage,
        cwd: cwd && withUpperDrive(cwd),
        parentId: string(parentOf(header)),
        partial: usage.partial || gaps.length > 0,
      }
    },
  }
}

interface Start {
  /** How many of the first counts are another session's. */
  copiedCounts: number
  total(): Fields
}

function readRollout(lines: Lines, file: LogFile, start: Start): SessionUsage {
  const calls: LoggedCall[] = []
  const limits = new Map<unknown, LoggedQuota[]>()
  let { copiedCounts } = start
  let turn: Fields = {}
  let total: Fields | undefined
  /** A record has been written since the total last moved. */
  let recorded = false
  let partial = false
  for (const line of lines.forwards()) {
    if (idle.test(lines.characters(line.start, Math.min(line.start + headBytes, line.end)))) continue
    // The last row may still be being written.
    partial ||= !line.row && line.end < lines.size && line.bytes.includes('"input_tokens"')
    const { type, timestamp, payload: content } = line.row ?? {}
    const payload = fields(content)
    const at = time(timestamp) ?? file.modifiedAt
    if (type === 'turn_context') turn = payload
    else if (type === 'token_usage_record') {
      recorded = true
      if ((payload.thread_id ?? file.sessionId) !== file.sessionId) continue
      calls.push({ at, model: string(payload.model ?? turn.model), ...tokensOf(fields(payload.usage)) })
    } else if (type === 'event_msg' && payload.type === 'token_count') {
      const isOwn = copiedCounts-- <= 0
      const quota = isOwn ? quotaOf(fields(payload.rate_limits), at) : []
      if (quota.length > 0) limits.set(fields(payload.rate_limits).limit_id, quota)
      if (!isFields(payload.info)) continue
      const { last_token_usage: last, total_token_usage: now } = payload.info
      const before = total ?? (recorded ? {} : start.total())
      total = fields(now)
      if (total.total_tokens !== undefined && total.total_tokens === before.total_tokens) continue
      const usage = isFields(last) ? last : added(total, before)
      if (isOwn && !recorded) calls.push({ at, model: string(turn.model), ...tokensOf(usage) })
      recorded = false
    }
  }
  return { calls, cwd: string(turn.cwd), quota: [...limits.values()].flat(), partial }
}

function added(total: Fields, before: Fields): Fields {
  const more = (key: string) => Math.max(0, (number(total[key]) ?? 0) - (number(before[key]) ?? 0))
  return Object.fromEntries(Object.keys(total).map((key) => [key, more(key)]))
}

function quotaOf({ limit_id, limit_name, primary, secondary }: Fields, at: number): LoggedQuota[] {
  const name = string(limit_name ?? (limit_id === 'codex' ? undefined : limit_id))
  return [primary, secondary].map(fields).flatMap(({ used_percent, window_minutes, resets_at }) => {
    const [used, seconds] = [number(used_percent), number(resets_at)]
    if (used === undefined) return []
    const remaining = Math.min(1, Math.max(0, (100 - used) / 100))
    return known({ name, windowMinutes: number(window_minutes), remaining, resetsAt: seconds && seconds * 1000, at })
  })
}
