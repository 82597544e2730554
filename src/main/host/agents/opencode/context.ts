/**
 * What OpenCode's model sees. A summary stands for all before it, but for the turns from `tail_start_id` on.
 *
 * The store has the instruction files that came with reading a file in a subfolder. It has no word of those in the
 * system prompt, which OpenCode reads anew for every call.
 */
import { type RowId, rowId } from '../../../../shared/rows'
import type { CreateContextReader } from '../context'
import { observe, plain } from '../context/disk'
import { type Fields, fields, records, string, strings } from '../logs/json'
import { History } from './history'
import { itemsOf, type Message } from './items'
import type { Session } from './sessions'
import { openDatabase } from './store'
import { tokensOf } from './tokens'

export const createContextReader: CreateContextReader<Session> = (ledger, environment) => {
  const database = openDatabase(environment)
  /** The transcript's rows that each message in view of the model gave, in order. */
  const shownAs = new Map<string, RowId[]>()
  /** By path, with the message that loaded it. */
  const files = new Map<string, { text?: string; messageId: string }>()
  const compacted = new Set<string>()

  function compact(id: string, { tailStart, tokens }: Fields): void {
    const ids = [...shownAs.keys()]
    const tail = ids.indexOf(string(tailStart) ?? '')
    for (const gone of tail < 0 ? ids : ids.slice(0, tail)) shownAs.delete(gone)
    for (const [path, { messageId }] of files) if (!shownAs.has(messageId)) files.delete(path)
    const kept = new Set([rowId({ type: 'compaction', id }), ...[...shownAs.values()].flat()])
    ledger.compactAll(id, (row) => kept.has(row))
    const usage = tokensOf(tokens)
    if (usage) ledger.call(id, usage)
    compacted.add(id)
  }

  return {
    async rowsAfter({ sessionId, row }, from) {
      const news = database.read((snapshot) => new History(snapshot, sessionId).after(from))
      if (news === 'stale') return news
      const rows = news.messages.map((message) => ({ row: factsOf(message, row.createdAt), items: itemsOf(message) }))
      return { rows, end: news.end, more: news.more }
    },

    take(row, { ids, tokens, compaction }) {
      const messageId = string(row.id) ?? ''
      if (compaction === undefined) shownAs.set(messageId, ids)
      else if (row.isSummary === true && !compacted.has(compaction)) compact(compaction, row)
      if (tokens) ledger.call(messageId, tokens, ids)
      for (const { path, text } of records(row.loaded)) files.set(string(path) ?? '', { text: string(text), messageId })
      if (row.isCopy === true) ledger.inheritAll()
    },

    async instructions() {
      if (files.size === 0) return { status: 'unknown', reason: { key: 'opencode.instructionsUnlogged' } }
      const observed = Array.from(files, ([path, { text }]) =>
        observe(path, text, text === undefined ? undefined : (onDisk) => plain(onDisk) === plain(text)),
      )
      return { status: 'observed', files: await Promise.all(observed), partial: true }
    },
  }
}

/** A fork's copies are older than the fork. */
function factsOf({ id, at, endedAt, info = {}, parts, compaction }: Message, sessionCreatedAt: number): Fields {
  return {
    id,
    isCopy: at < sessionCreatedAt,
    isSummary: info.summary === true && endedAt !== undefined && !info.error,
    tailStart: compaction?.tail_start_id,
    tokens: info.tokens,
    loaded: parts.flatMap(({ data }) => loadedBy(fields(data?.state))),
  }
}

/** The files follow the result of the read, each under a line with its path. */
function loadedBy({ metadata, output, time }: Fields): { path: string; text?: string }[] {
  if (fields(time).compacted) return []
  let rest = (string(output) ?? '').replace(/\n<\/system-reminder>$/, '')
  return strings(fields(metadata).loaded)
    .toReversed()
    .map((path) => {
      const heading = `Instructions from: ${path}\n`
      const start = rest.lastIndexOf(heading)
      if (start < 0) return { path }
      const text = rest.slice(start + heading.length)
      rest = rest.slice(0, start)
      return { path, text }
    })
    .toReversed()
}
