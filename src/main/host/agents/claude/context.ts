/**
 * What Claude Code's model sees, on the log's current branch.
 *
 * An `instructions` attachment lists every file loaded at the start, or with `changed` only the differences, and a
 * `nested_memory` attachment one that was loaded on the way. An `edited_text_file` attachment tells of changes to
 * such a file. A compaction drops all but the rows that it preserves.
 */
import type { InstructionFile } from '../../../../shared/inspector/facts'
import type { RowId } from '../../../../shared/rows'
import { observe, plain, unknown } from '../context/disk'
import type { CreateContextReader } from '../context'
import { type Fields, fields, list, number, string, strings } from '../logs/json'
import { Fork } from './fork'
import { pathOf } from './ids'
import { claudeHistory } from './log'
import { tokensOf } from './rows'
import { withSnippet } from './snippet'

interface Loaded {
  path: string
  text?: string
  /** The file as it was on disk, where the model got less. */
  raw?: string
  /** The text ends in changes that could not be worked into it. */
  amended?: boolean
  /** The row that loaded it. */
  uuid: string
}

export const createContextReader: CreateContextReader = (ledger) => {
  /** The transcript's rows that each log row since the last compaction gave, in order. */
  const shownAs = new Map<string, RowId[]>()
  const files = new Map<string, Loaded>()
  /** Why the whole list of files is not known, if it is not. */
  let gap: 'noRows' | 'notSinceFold' | 'shape' | undefined = 'noRows'
  /** Some versions write rows again, on resuming and on compacting. */
  const taken = new Set<string>()
  let fork: Fork | undefined

  function load(uuid: string, file: unknown): void {
    const { path, content, rawContent } = fields(file)
    if (typeof path !== 'string') gap = 'shape'
    else {
      files.delete(path)
      files.set(path, { path, text: string(content), raw: string(rawContent), uuid })
    }
  }

  function amend({ filename, snippet, rereadEntry }: Fields): void {
    const file = files.get(string(filename) ?? '')
    if (file?.text === undefined || typeof snippet !== 'string') return
    const { path, text, raw = text, amended, uuid } = file
    const whole = amended ? undefined : withSnippet(raw, snippet, number(fields(rereadEntry).contentLength))
    files.set(path, { path, uuid, text: whole ?? `${text.trimEnd()}\n\n${snippet}`, amended: whole === undefined })
  }

  function takeAttachment(uuid: string, attachment: Fields): void {
    if (attachment.type === 'edited_text_file') amend(attachment)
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
    ledger.compactAll(id, (row) => kept.has(row))
    gap = gap === 'noRows' ? gap : 'notSinceFold'
  }

  return {
    rowsAfter(file, from) {
      fork ??= new Fork(pathOf(file.sessionId).top)
      return claudeHistory.rowsAfter(file, from)
    },

    take(row, { ids, compaction }) {
      const uuid = string(row.uuid) ?? ''
      const name = row.subtype === 'compact_boundary' ? (compaction ?? uuid) : uuid
      if (name && taken.has(name)) return
      taken.add(name)
      // A reply has a row for each block, and each repeats its usage.
      if (row.type === 'assistant') ledger.call(string(fields(row.message).id) ?? uuid, tokensOf(row), ids)
      if (row.type === 'attachment') takeAttachment(uuid, fields(row.attachment))
      if (row.subtype === 'compact_boundary' && compaction) compact(compaction, fields(row.compactMetadata), ids)
      else if (uuid) shownAs.set(uuid, ids)
      if (fork?.inheritsUpTo(row)) ledger.inheritAll()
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
async function compare({ path, text, amended }: Loaded): Promise<InstructionFile> {
  if (text === undefined || amended) return observe(path, text)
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
