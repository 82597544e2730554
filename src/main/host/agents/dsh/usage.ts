/**
 * dsh's model calls: replies, attempts that failed, and the summaries of compactions. A fork's log starts with a copy of
 * its parent's rows, up to the last `session/end-seed` that says so.
 */
import { Failure } from '../../../../shared/problem'
import type { Environment } from '../../environment'
import { withUpperDrive } from '../logs/folder'
import { type Fields, fields, string } from '../logs/json'
import type { LogFile } from '../logs/store'
import type { StoredSession } from '../source'
import type { LoggedCall, SessionUsage, UsageSource } from '../usage'
import { usageIn } from './context'
import { generationHint } from './history'
import { tokensOf } from './items'
import { Log, type LogRow, rowsIn } from './log'
import { createDshStore } from './store'

const telling = /"(?:usage|request\/header|session\/end-seed)"/

export function createUsageSource(environment: Environment): UsageSource<StoredSession & LogFile> {
  const store = createDshStore(environment)
  return {
    async list() {
      const { files, problems } = await store.scan()
      const sessions = files.map((file) => ({ ...file, revision: `${file.size} ${file.modifiedAt} ${file.path}` }))
      return { sessions, problems }
    },
    read: async (file) => usageOf(file),
  }
}

function usageOf(file: LogFile): SessionUsage {
  const unsupported = generationHint(file.path)
  if (unsupported) throw new Failure(unsupported)
  using log = new Log(file.path)
  const header = log.header()
  const calls: LoggedCall[] = []
  let requested: unknown
  let partial = false
  for (const batch of log.batches.from(0, { fleeting: true })) {
    if (typeof batch.content !== 'string' && !telling.test(batch.content.toString('latin1'))) continue
    for (const row of rowsIn(batch)) {
      const { type, data, at = file.modifiedAt } = row
      partial ||= row.fault !== undefined
      if (type === 'request/header') requested = fields(fields(data.header).config).model
      else if (type === 'session/end-seed' && data.inherited === true) calls.length = 0
      else if (isCall(row)) calls.push({ at, model: string(modelIn(data) ?? requested), ...tokensOf(usageIn(data)) })
    }
  }
  const parentId = header?.subagent ? string(header.raw.parentSession) : undefined
  return { calls, parentId, cwd: header?.cwd && withUpperDrive(header.cwd), partial }
}

function isCall({ type, raw }: LogRow): boolean {
  // A message that replaces another is a rewrite of it.
  const isReply = /^assistant\/(message|attempt)$/.test(type) && fields(raw.surfaceOp).op !== 'replace'
  return isReply || type === 'compaction/summary'
}

function modelIn({ message, model }: Fields): unknown {
  return fields(fields(message).source).model ?? model
}
