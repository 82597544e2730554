/**
 * What the list shows of a session. Its last title, model and mode can be anywhere in the log, so a first look reads
 * only as far as the first title, and later looks carry on from where the one before stopped.
 */
import { oneLine } from '../../../../shared/printable'
import { splitBriefs, titleWithoutBrief } from '../../../../shared/session-mention'
import { Slices } from '../../slices'
import { checksum } from '../logs/history'
import { fields, records, string } from '../logs/json'
import type { Route } from './config'
import { isPrompt, textIn } from './content'
import { type Log, type LogRow, rowsIn } from './log'

export interface Facts {
  /** How far the log has been read, and the checksum there. */
  offset: number
  sum: number
  prompted: boolean
  /** Some of the log could not be read, and may have held a prompt. */
  damaged: boolean
  firstPrompt?: string
  title?: string
  route?: Route
  mode?: string
}

const glanceBytes = 2 ** 20
const rowsAfterLastTurn = 200
const telling = /"(?:session\/title|request\/header|model\/selection|sandbox\/mode)"/

export async function readFacts(log: Log, known: Facts | undefined, reach: 'glance' | 'all'): Promise<Facts> {
  const holds = known && known.offset <= log.bytes.size && checksum(log.bytes, known.offset) === known.sum
  const facts: Facts = holds ? { ...known } : { offset: 0, sum: 0, prompted: false, damaged: false }
  const slices = new Slices()
  let taken = 0
  for (const batch of log.batches.from(facts.offset, { fleeting: true })) {
    const { content } = batch
    if (typeof content === 'string') facts.damaged = true
    else if (!facts.prompted) for (const row of rowsIn(batch)) learn(facts, row)
    else if (telling.test(content.toString('latin1'))) for (const row of rowsIn(batch)) learn(facts, row)
    facts.offset = batch.end
    taken += content.length
    if (reach === 'glance' && facts.prompted && (taken > glanceBytes || (!holds && facts.title))) break
    if (slices.isOver) await slices.next()
  }
  return { ...facts, sum: checksum(log.bytes, facts.offset) }
}

/** Resuming a session writes to its log too, and after a crash that includes the end of the open turn. */
export function lastTurnTime(log: Log): number | undefined {
  const isOfTurn = ({ type, data }: LogRow) =>
    type === 'turn/end'
      ? fields(data.reason).kind !== 'interrupted'
      : /^(turn\/start|assistant\/|tool\/call)/.test(type)
  return log.rowsBefore({ offset: log.bytes.size, within: 0 }).take(rowsAfterLastTurn).find(isOfTurn)?.at
}

function learn(facts: Facts, { type, data, fault }: LogRow): void {
  if (fault) facts.damaged = true
  if (type === 'session/title') facts.title = titleWithoutBrief(oneLine(string(data.title))) || facts.title
  if (type === 'sandbox/mode') facts.mode = string(data.mode)
  if (type === 'request/header' || type === 'model/selection') {
    const config = type === 'request/header' ? fields(fields(data.header).config) : data
    const [provider, model] = [string(config.provider), string(config.model)]
    if (provider && model) facts.route = { provider, model }
  }
  // A prompt that was blocked, or is still queued, is only in the row that queued it.
  const messages = type === 'user/message' ? [data] : type === 'agent/inbox/spliced' ? records(data.inserted) : []
  for (const prompt of messages.filter(isPrompt)) {
    facts.prompted = true
    facts.firstPrompt ??= oneLine(splitBriefs(textIn(prompt.content)).words) || undefined
  }
}
