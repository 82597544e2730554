/**
 * What Claude Code's model sees, on the log's current branch.
 *
 * An `instructions` attachment lists every file loaded at the start, or with `changed` only the differences, and a
 * `nested_memory` attachment one that was loaded on the way. A compaction drops all but the rows that it preserves.
 */
import type { InstructionFile } from '../../../../shared/inspector/facts'
import type { RowId } from '../../../../shared/rows'
import { observe, plain, unknown } from '../context/disk'
import type { CreateContextReader } from '../context'
import { type Fields, fields, list, string, strings } from '../logs/json'
import { claudeHistory } from './log'

interface Loaded {
  path: string
  text?: string
  /** The row that loaded it. */
  uuid: string
}

export const createContextReader: CreateContextReader = (ledger) => {
  /** The transcript's rows that each log row since the last compaction gave, in order. */
  const shownAs = new Map<string, RowId[]>()
  const files = new Map<string, Loaded>()
  /** Why the whole list of files is not known, if it is not. */
  let gap: 'noRows' | 'notSinceFold' | 'shape' | undefined = 'noRows'

  function load(uuid: string, file: unknown): void {
    const { path, content } = fields(file)
    if (typeof path !== 'string') gap = 'shape'
    else {
      files.delete(path)
      files.set(path, { path, text: string(content), uuid })
    }
  }

  function takeAttachment(uuid: string, attachment: Fields): void {
    if (attachment.type === 'nested_memory') load(uuid, { path: attachment.path, ...fields(attachment.content) })
    if (attachment.type !== 'instructions') return
    if (!Array.isArray(attachment.files)) gap = 'shape'
    else if (attachment.changed !== true) gap = undefined
    for (const path of strings(attachment.removed)) files.delete(path)
    for (const file of list(attachment.files)) load(uuid, file)
  }

  function compact(id: string, metadata: Fields, own: RowId[]): void {
    const preserved = new Set(preservedBy(metadata, [...shownAs.keys()]))
    for (const uuid of shownAs.keys()) if (!preserved.has(uuid)) shownAs.delete(uuid)
    for (const { path, uuid } of files.values()) if (!preserved.has(uuid)) files.delete(path)
    const kept = new Set([...own, ...[...shownAs.values()].flat()])
    ledger.foldAll(id, (row) => kept.has(row))
    gap = gap === 'noRows' ? gap : 'notSinceFold'
  }

  return {
    rowsAfter: claudeHistory.rowsAfter,

    take(row, { ids, tokens, compaction }) {
      const uuid = string(row.uuid) ?? ''
      // A reply has a row for each block, and each repeats its usage.
      if (tokens) ledger.call(string(fields(row.message).id) ?? uuid, tokens, ids)
      if (row.type === 'attachment') takeAttachment(uuid, fields(row.attachment))
      if (row.subtype === 'compact_boundary' && compaction) compact(compaction, fields(row.compactMetadata), ids)
      else if (uuid) shownAs.set(uuid, ids)
      // A fork made over ACP marks every copied row, and one made in the terminal the copied replies.
      if (row.forkedFrom !== undefined || (row.requestSessionId ?? row.sessionId) !== row.sessionId) ledger.inheritAll()
    },

    async instructions() {
      if (gap === 'shape' || (gap && files.size === 0)) return unknown(`inspector.unknown.${gap}`)
      const observed = await Promise.all(Array.from(files.values(), compare))
      return { status: 'observed', files: observed, ...(gap && { partial: true }) }
    },
  }
}

/** Older versions name only the ends of the span, whose head may lie before the pass. */
function preservedBy({ preservedMessages, preservedSegment }: Fields, uuids: readonly unknown[]): unknown[] {
  const listed = fields(preservedMessages).allUuids ?? fields(preservedMessages).uuids
  if (listed) return strings(listed)
  const { headUuid, tailUuid } = fields(preservedSegment)
  return uuids.slice(Math.max(0, uuids.indexOf(headUuid)), uuids.indexOf(tailUuid) + 1)
}

/** The logged text lacks the file's front matter and comments, and a long memory file ends in a warning instead. */
async function compare({ path, text }: Loaded): Promise<InstructionFile> {
  if (text === undefined) return observe(path)
  const [start = '', warning] = text.split(/\n> WARNING: (?=.*Only part of it was loaded)/)
  const matches = (onDisk: string) =>
    [plain(onDisk), plain(onDisk).replace(/^---[^\S\n]*\n(?:[^]*?\n)?---/, '')].some((form) =>
      warning === undefined ? essence(form) === essence(start) : essence(form).startsWith(essence(start)),
    )
  return { ...(await observe(path, text, matches)), ...(warning !== undefined && { truncated: true }) }
}

function essence(text: string): string {
  return text
    .replaceAll(/<!--[^]*?(?:-->|$)/g, '')
    .replaceAll(/\s+/g, ' ')
    .trim()
}
