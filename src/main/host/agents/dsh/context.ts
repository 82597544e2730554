/**
 * What dsh's model sees, rebuilt from the log.
 *
 * The surface is a list of rows. A row is appended to it, or replaces a span that is found by position: a checkpoint
 * takes the place of older rows, so the list is not in the order of `seq`. The inbox's copies of messages are never on it.
 */
import { type RowId, rowId } from '../../../../shared/rows'
import { unknown } from '../context/disk'
import type { CreateContextReader } from '../context'
import { type Fields, fields, list, number, records, string } from '../logs/json'
import { textIn } from './content'
import { InstructionMessages } from './instructions'
import { TaskMarks } from './taskfold'
import { rowsAfter } from './history'
import { tokensOf } from './items'

export const createContextReader: CreateContextReader = (ledger, environment) => {
  const surface: number[] = []
  /** The transcript's rows that each row on the surface stands for. */
  const shownAs = new Map<number, RowId[]>()
  const instructions = new InstructionMessages(environment)
  const marks = new TaskMarks()
  let intact = true
  /** The span of each compaction whose checkpoint is still to come. It holds where the surface is not known. */
  const shadowed = new Map<string | undefined, readonly unknown[]>()

  const rowsOf = (seqs: readonly unknown[]) => [...new Set(seqs.flatMap((seq) => shownAs.get(Number(seq)) ?? []))]

  function replace(seq: number, { startSeq, endSeq }: Fields, type: unknown, data: Fields): void {
    const [start, end] = [surface.indexOf(Number(startSeq)), surface.indexOf(Number(endSeq))]
    const found = start >= 0 && end >= start
    const span = found ? surface.splice(start, end - start + 1, seq) : []
    if (!found) surface.push(seq)
    intact &&= found
    const compactionId = string(fields(data.source).compactionId)
    const replaced = shadowed.get(compactionId) ?? span
    const rows = rowsOf(replaced)
    shadowed.delete(compactionId)
    for (const old of replaced) shownAs.delete(Number(old))
    // A pruned result is still in sight, if shorter.
    const pruned = type === 'tool/result'
    if (!pruned) ledger.forget(rows)
    shownAs.set(seq, pruned ? rows : compactionId ? [rowId({ type: 'compaction', id: compactionId })] : [])
  }

  return {
    rowsAfter: async (file, from) => rowsAfter(file, from),

    take(row, { ids, compaction }) {
      const { type, surfaceOp } = row
      const [seq, data] = [number(row.seq), fields(row.data)]
      if (seq === undefined) return
      if (surfaceOp === 'append') {
        surface.push(seq)
        shownAs.set(seq, ids)
      } else if (surfaceOp !== undefined) replace(seq, fields(surfaceOp), type, data)
      instructions.take(seq, type, data)
      marks.take(seq, row, data)

      if (type === 'assistant/message' || type === 'assistant/attempt') {
        // A message that replaces another is a rewrite of it, and no new call.
        if (fields(surfaceOp).op !== 'replace') ledger.call(String(seq), tokensOf(usageIn(data)), ids)
      } else if (type === 'compaction/summary' && compaction) {
        const summary = textIn(data.summary)
        if (Array.isArray(data.shadowedSeqs)) shadowed.set(compaction, data.shadowedSeqs)
        ledger.compact(compaction, {
          originals: rowsOf(list(data.shadowedSeqs)),
          title: /^\s*# +(.{1,200})/.exec(summary)?.[1]?.trim(),
          usage: data.usage === undefined ? undefined : tokensOf(fields(data.usage)),
          keptTokens: estimateTokens(summary),
        })
      } else if (type === 'session/end-seed' && data.inherited === true) ledger.inheritAll()
    },

    instructions: async (cwd) => (intact ? instructions.inForce(surface, cwd) : unknown('inspector.unknown.surface')),
    tasks: () => marks.stack(),
  }
}

/** A failed attempt has its usage in its stream only. */
export function usageIn({ usage, stream }: Fields): Fields {
  return fields(
    usage ??
      records(stream)
        .map((entry) => fields(entry.chunk).usage)
        .findLast(Boolean),
  )
}

/** taskfold's own rule of thumb: four characters to a token, and three quarters of a token for a CJK character. */
function estimateTokens(text: string): number {
  const wide = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu)?.length ?? 0
  return Math.ceil((text.length - wide) / 4 + wide * 0.75)
}
