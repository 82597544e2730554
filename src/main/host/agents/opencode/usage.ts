/** A `step-finish` part counts one call of the model. A fork copies them under new ids, with their times. */
import type { Environment } from '../../environment'
import { fields, number, parseFields, string } from '../logs/json'
import type { LoggedCall, UsageSource } from '../usage'
import type { Snapshot } from './database'
import { cwdOf, type Session } from './sessions'
import { listSessions, openDatabase } from './store'
import { firstKey, walk } from './tables'
import { tokensOf } from './tokens'

/** The size spares reading any other part. */
const steps = `SELECT message_id AS id, data FROM part
  WHERE session_id = ? AND octet_length(data) < 600 AND data LIKE '%"step-finish"%' ORDER BY part.id`

export function createUsageSource(environment: Environment): UsageSource<Session> {
  const database = openDatabase(environment)
  return {
    list: () => listSessions(database, () => true),
    read: async (session) => ({
      calls: database.read((snapshot) => callsOf(snapshot, session)),
      parentId: session.row.parentId ?? undefined,
      cwd: cwdOf(session.row),
    }),
  }
}

function callsOf(snapshot: Snapshot, { sessionId, row }: Session): LoggedCall[] {
  const finished = Map.groupBy(snapshot.all<{ id: string; data: string }>(steps, sessionId), ({ id }) => id)
  const calls: LoggedCall[] = []
  for (const { id, at, info } of walk(snapshot, sessionId, firstKey, 'on', 256)) {
    if (info?.role !== 'assistant') continue
    // An old reply can have many steps, and has the tokens of its last.
    const own = finished.get(id)?.map(({ data }) => fields(parseFields(data))) ?? [info]
    const model = string(info.modelID)
    for (const [index, step] of own.entries()) {
      const tokens = tokensOf(step.tokens)
      if (!tokens) continue
      const name = [at, index, model, ...Object.values(tokens)].join(':')
      // A model whose price OpenCode does not know costs 0.
      calls.push({ id: name, at, model, ...tokens, cost: number(step.cost) || undefined, copied: at < row.createdAt })
    }
  }
  return calls
}
