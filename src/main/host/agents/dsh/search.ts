/** Searching a log by its raw text, so that only the batches that may match are parsed. */
import type { HistoryItem } from '../../../../shared/items'
import { Slices } from '../../slices'
import { records } from '../logs/json'
import type { LogFile } from '../logs/store'
import { isPrompt } from './content'
import { generationHint } from './history'
import { itemsOf } from './items'
import { Log, rowsIn } from './log'

/** A subagent's words are in a log of its own. */
const subagentMark = 'subagent/catalog'

export async function offsetsMatching(file: LogFile, pattern: RegExp): Promise<number[] | undefined> {
  if (generationHint(file.path)) return []
  using log = new Log(file.path)
  const offsets: number[] = []
  // One pass over the text rules out most batches.
  const either = new RegExp(`${pattern.source}|${subagentMark}`, pattern.flags)
  const slices = new Slices()
  for (const { start, content } of log.batches.from(0, { fleeting: true })) {
    const text = typeof content === 'string' ? '' : content.toString()
    if (either.test(text)) {
      if (text.includes(subagentMark)) return undefined
      offsets.push(start)
    }
    if (slices.isOver) await slices.next()
  }
  return offsets
}

export function* textsAt(file: LogFile, offsets: readonly number[]): Generator<string> {
  using log = new Log(file.path)
  for (const offset of offsets)
    yield log.batches.from(offset, { fleeting: true }).next().value?.content.toString() ?? ''
}

export function itemsAt(file: LogFile, offsets: readonly number[]): HistoryItem[] | undefined {
  using log = new Log(file.path)
  const batches = offsets.flatMap((offset) => log.batches.from(offset).next().value ?? [])
  const rows = batches.flatMap((batch) => [...rowsIn(batch)])
  const items = rows.flatMap((row) => itemsOf(row, () => log.earlier(row)))
  // A prompt that never reached the model is shown by its turn's end, which is in another batch and lacks its text.
  const shown = new Set<unknown>(items.flatMap((item) => (item.type === 'user' ? item.id : [])))
  const queued = rows.flatMap(({ type, data }) => (type === 'agent/inbox/spliced' ? records(data.inserted) : []))
  return queued.filter(isPrompt).every(({ id }) => shown.has(id)) ? items : undefined
}
