/**
 * Reads a session in pages from its end, and onwards from a cursor. What a message gives never depends on the page.
 *
 * A cursor names the last message before it. It also has the stamps of those up to there that may still change, which
 * are given again once they have, and says what was undone, since an undo or a redo takes away or brings back messages.
 */
import type { Cursor, HistoryItem, Page } from '../../../../shared/items'
import { Failure } from '../../../../shared/problem'
import { eventItem, notice } from '../logs/items'
import { fields, list, parseFields, string } from '../logs/json'
import { followBytes, logChanged } from '../logs/pager'
import type { Snapshot } from './database'
import { itemsOf, type Message, picturesIn, ranByUser } from './items'
import { type Ending, endingOf, sessionRow } from './sessions'
import { firstKey, type Head, headOf, isAfter, type Key, keyBefore, partsOf, stampOf, walk } from './tables'

const pageBytes = 256 * 1024
/** The page that a session opens with is waited for, so it also ends once it fills a tall window. */
const screenfulItems = 96

export class History {
  readonly ending: Ending
  readonly #snapshot: Snapshot
  readonly #sessionId: string

  /** It lasts as long as the snapshot. */
  constructor(snapshot: Snapshot, sessionId: string) {
    const row = sessionRow(snapshot, sessionId)
    if (!row) throw new Failure({ key: 'library.noLog', values: { id: sessionId } })
    this.#snapshot = snapshot
    this.#sessionId = sessionId
    this.ending = endingOf(snapshot, row)
  }

  page(before?: Cursor, budget?: number): Page {
    const last = this.ending.tail.at(-1)?.head.key ?? firstKey
    const wanted = before === undefined ? last : parse(before)?.key
    if (!wanted) throw logChanged()
    const end = isAfter(last, wanted) ? wanted : last
    const mostItems = before === undefined && budget === undefined ? screenfulItems : Infinity
    const groups = end === last ? [this.#undoneNotice()] : []
    let [size, count, start] = [0, 0, firstKey]
    for (const head of walk(this.#snapshot, this.#sessionId, end, 'back')) {
      const message = this.message(head)
      const items = itemsOf(message)
      groups.push(items)
      size += sizeOf(message)
      count += items.length
      if (count === 0 || (size < (budget ?? pageBytes) && count < mostItems)) continue
      start = keyBefore(this.#snapshot, this.#sessionId, head.key)
      break
    }
    const page = { items: groups.reverse().flat(), end: before ?? this.#cursor(end) }
    return start === firstKey ? page : { ...page, before: this.#cursor(start) }
  }

  /** The messages that have changed or been added since a cursor, or all from the start. */
  after(from?: Cursor): { messages: Message[]; end: Cursor; more: boolean } | 'stale' {
    const earlier = from === undefined ? { key: firstKey, undone: this.#undone, stamps: {} } : parse(from)
    if (earlier?.undone !== this.#undone) return 'stale'
    let key: Key = earlier.key
    if (key[1] && !headOf(this.#snapshot, key[1])) return 'stale'
    const messages: Message[] = []
    for (const [id, stamp] of Object.entries(earlier.stamps)) {
      const head = headOf(this.#snapshot, id)
      if (!head) return 'stale'
      if (stampOf(this.#snapshot, head) !== stamp) messages.push(this.message(head))
    }
    let size = 0
    for (const head of walk(this.#snapshot, this.#sessionId, key, 'on')) {
      if (isAfter(head.key, this.ending.limit)) break
      if (size >= followBytes) return { messages, end: this.#cursor(key), more: true }
      const message = this.message(head)
      messages.push(message)
      size += sizeOf(message)
      key = head.key
    }
    return { messages, end: this.#cursor(key), more: false }
  }

  /** The first prompt, if it is among the first few messages. */
  opening(): HistoryItem[] {
    const heads = walk(this.#snapshot, this.#sessionId, firstKey, 'on', 1).take(8)
    const items = heads.map((head) => itemsOf(this.message(head)))
    return items.find((own) => own.some(({ type }) => type === 'user')) ?? []
  }

  message(head: Head): Message {
    const snapshot = this.#snapshot
    const { undone } = this.ending
    const all = partsOf(snapshot, head.id)
    const cut = undone?.key[1] === head.id ? all.findIndex(({ id }) => id === undone.partId) : -1
    const parts = cut < 0 ? all : all.slice(0, cut)
    if (head.info?.summary === true) {
      const asked = partsOf(snapshot, string(head.info.parentID) ?? '')
      return { ...head, parts, compaction: asked.find(({ data }) => data?.type === 'compaction')?.data }
    }
    // The user's own command has no `finish`.
    const call = head.info?.finish ? undefined : parts[0]?.data
    const asked = call?.type === 'tool' ? partsOf(snapshot, string(head.info?.parentID) ?? '') : []
    if (asked[0]?.data?.text !== ranByUser) return { ...head, parts }
    return { ...head, parts, shell: string(fields(fields(call?.state).input).command) }
  }

  get #undone(): string {
    const { undone } = this.ending
    return undone ? (undone.partId ?? undone.key[1]) : ''
  }

  #cursor(key: Key): Cursor {
    const open = this.ending.tail.filter(({ head }) => !isAfter(head.key, key))
    const stamps = Object.fromEntries(open.map(({ head, stamp }) => [head.id, stamp]))
    return JSON.stringify({ key, undone: this.#undone, stamps })
  }

  #undoneNotice(): HistoryItem[] {
    const { undone, limit } = this.ending
    if (!undone) return []
    const prompts = walk(this.#snapshot, this.#sessionId, limit, 'on').filter(({ info }) => info?.role === 'user')
    const values = { count: Math.max(1, prompts.toArray().length) }
    return [eventItem(notice(`undone:${this.#undone}`, 'info', { key: 'logs.rolledBack', values }), undone.key[0])]
  }
}

export function imageAt(snapshot: Snapshot, sessionId: string, locator: string) {
  const [id = '', index] = locator.split('.')
  const row = snapshot.get<{ data: string }>('SELECT data FROM part WHERE id = ? AND session_id = ?', id, sessionId)
  const picture = picturesIn(fields(row && parseFields(row.data)))[Number(index)]
  if (!picture) throw new Failure({ key: 'logs.imageGone' })
  const { mimeType, url } = picture
  return { mimeType, data: Buffer.from(url.slice(url.indexOf(',') + 1), 'base64') }
}

function sizeOf({ parts }: Message): number {
  return parts.reduce((sum, { size }) => sum + size, 1)
}

function parse(cursor: Cursor) {
  const { key, undone, stamps } = fields(parseFields(cursor))
  const [at, id] = list(key)
  if (typeof at !== 'number' || typeof id !== 'string') return undefined
  return { key: [at, id] as const, undone, stamps: fields(stamps) }
}
