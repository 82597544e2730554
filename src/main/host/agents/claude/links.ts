/**
 * The links between the rows of a Claude Code log, as they were written: each row names its parent.
 *
 * A row can reach the file shortly before its parent. It is then the host of its late ancestors, which count as
 * standing just before it. So above this file, every link points backwards.
 */
import { string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'

/** Nearly every row starts like this, which saves parsing the rows that are only passed through. */
const usualStart = '{"parentUuid":'
const usualBytes = Buffer.from(usualStart)
const uuidLength = 36
const quote = Buffer.from('"')
const ownKey = '"uuid":"'
/** The field by which the parent that was last named would name itself. */
const ownField = Buffer.from(`${ownKey}${'-'.repeat(uuidLength)}"`)
const requestStart = Buffer.from('{"type":"api-request')
const uuidKey = Buffer.from('uuid"')
/** A parent that is not there costs a pass over the log. After this many, only nearby rows are looked at. */
const fullSearches = 2
const nearbyBytes = 256 * 1024
/** A late row starts at most this many rows after its host, and among the nearby bytes. */
const lateRows = 8
const keptRows = 256
const usualTailBytes = 512
/** How far from their ends the latest rows had their own id. What comes after it seldom changes in length. */
const idPlaces = [0, 0, 0]

interface Link {
  line: Line
  /** The row before it in the file. */
  previous: Link | null | undefined
  /** Whether that row is its parent. */
  follows: boolean | undefined
  /** How many of the rows just before it are known to follow their own, and so to be the host of none. */
  followers: number
  /** The row before those. */
  beyond: Link | null | undefined
  late: Line[] | undefined
  host: Line | null | undefined
}

export class Links {
  readonly #lines: Lines
  /** The rows that were last looked at, by offset. Each is asked about again for its neighbours' sake. */
  readonly #recent = new Map<number, Link>()
  /** The parent that `follows` last gave, which a trace asks about next. */
  #reached?: Link
  /** The rows that a trace has passed, and that are neither late nor a host. */
  readonly #alone = new Set<number>()
  #misses = 0

  constructor(lines: Lines) {
    this.#lines = lines
  }

  /** The row just before this one, if that is its parent. */
  follows(line: Line): Line | undefined {
    const link = this.#linkOf(line)
    if (!this.#follows(link) || !link.previous) return undefined
    if (link.host === null) this.#alone.add(line.start)
    const host = this.#hostOf((this.#reached = link.previous))
    return host ? this.placeOf(host) : link.previous.line
  }

  /** `lost` when the parent is named but is not in the log, and undefined when none is named. */
  parentOf(line: Line): Line | 'lost' | undefined {
    const previous = this.follows(line)
    if (previous) return previous
    const [first = line] = this.#lateAncestors(this.#linkOf(line))
    const uuid = parentUuidOf(first) ?? string(first.row?.logicalParentUuid)
    if (uuid === undefined) return first.row?.parentUuid === null ? undefined : 'lost'
    const parent = this.#find(uuid, line.start, this.#misses < fullSearches ? 0 : line.start - nearbyBytes)
    if (!parent) this.#misses++
    return parent ? this.placeOf(parent) : 'lost'
  }

  /** The row at whose place this one stands: itself, unless it is late. */
  placeOf(line: Line): Line {
    const host = this.#hostOf(this.#linkOf(line))
    return host ? this.placeOf(host) : line
  }

  /** The rows that stand at this row's place, in their true order. */
  rowsAt(line: Line): Line[] {
    if (this.#alone.has(line.start)) return [line]
    return this.#hostOf(this.#linkOf(line)) ? [] : this.#withGuests(line)
  }

  /** Whether a row before this offset is the host of one after it. */
  isLateAcross(offset: number): boolean {
    return this.#rowsFrom(offset, offset).some((line) => this.placeOf(line).start < offset)
  }

  #withGuests(line: Line): Line[] {
    const link = this.#linkOf(line)
    if (this.#follows(link)) return [line]
    const guests = this.#lateAncestors(link).filter((late) => this.#hostOf(this.#linkOf(late))?.start === line.start)
    return [...guests.flatMap((guest) => this.#withGuests(guest)), line]
  }

  #hostOf(own: Link): Line | null {
    if (own.host !== undefined) return own.host
    own.host = null
    if (this.#comesAfterFollowers(own)) return null
    const { start } = own.line
    for (let count = 0, link = this.#previous(own); link && link.line.start + nearbyBytes > start;) {
      if (!this.#follows(link) && this.#lateAncestors(link).some((late) => late.start === start)) own.host = link.line
      link = ++count < lateRows ? this.#previous(link) : null
    }
    return own.host
  }

  /** Whether each row that could be this one's host follows its own parent. Going backwards, that takes one look a row. */
  #comesAfterFollowers(own: Link): boolean {
    let link = own.beyond === undefined ? this.#previous(own) : own.beyond
    while (link && own.followers < lateRows && link.line.start + nearbyBytes > own.line.start && this.#follows(link)) {
      own.followers++
      link = link.previous ?? null
    }
    own.beyond = link
    if (own.previous && own.followers > own.previous.followers) {
      own.previous.followers = own.followers - 1
      own.previous.beyond = link
    }
    return own.followers === lateRows
  }

  /** Oldest first. */
  #lateAncestors(link: Link): Line[] {
    if (link.late) return link.late
    const late: Line[] = (link.late = [])
    if (this.#follows(link)) return late
    let ahead: Line[] | undefined
    for (let uuid = parentUuidOf(link.line); uuid !== undefined;) {
      const wanted = uuid
      const parent = (ahead ??= this.#rowsFrom(link.line.end, link.line.start)).find((line) => is(line, wanted))
      // A parent on both sides has been copied, and is not late.
      if (!parent || late.includes(parent) || this.#find(uuid, link.line.start, link.line.start - nearbyBytes)) break
      late.unshift(parent)
      uuid = parentUuidOf(parent)
    }
    return late
  }

  #rowsFrom(offset: number, nearTo: number): Line[] {
    const end = Math.min(this.#lines.size, nearTo + nearbyBytes)
    return this.#lines.forwards(offset, end).filter(isLinked).take(lateRows).toArray()
  }

  #follows(link: Link): boolean {
    if (link.follows !== undefined) return link.follows
    const previous = this.#previous(link)?.line
    if (!previous) return (link.follows = false)
    if (plainlyFollows(link.line, previous)) return (link.follows = true)
    const uuid = parentUuidOf(link.line)
    return (link.follows = uuid !== undefined && is(previous, uuid))
  }

  #previous(link: Link): Link | null {
    if (link.previous !== undefined) return link.previous
    for (let { line } = link; line.start > 0;) {
      line = this.#lines.before(line.start)
      if (isLinked(line)) return (link.previous = this.#linkOf(line))
    }
    return (link.previous = null)
  }

  #linkOf(line: Line): Link {
    if (line === this.#reached?.line) return this.#reached
    let link = this.#recent.get(line.start)
    if (link) return link
    if (this.#recent.size >= keptRows) this.#recent.clear()
    // Every field is there from the start, which gives all links one shape.
    link = {
      line,
      previous: undefined,
      follows: undefined,
      followers: 0,
      beyond: undefined,
      late: undefined,
      host: undefined,
    }
    this.#recent.set(line.start, link)
    return link
  }

  #find(uuid: string, end: number, floor: number): Line | undefined {
    return this.#lines.containing(`"${uuid}"`, end, floor).find((line) => isLinked(line) && is(line, uuid))
  }
}

/** Whether the row is part of the tree. Titles, snapshots and the like are not. */
export function isLinked(line: Line): boolean {
  if (startsAsUsual(line)) return true
  return !isRequestCopy(line) && line.bytes.includes(uuidKey) && typeof line.row?.uuid === 'string'
}

export function startsAsUsual(line: Line): boolean {
  return line.has(usualBytes)
}

/** Copies of what was sent to the API, which are large and hold nothing new. */
export function isRequestCopy(line: Line): boolean {
  return line.has(requestStart)
}

/** That a row names the one before it, as is usual, told from the bytes where they lie. */
function plainlyFollows(line: Line, previous: Line): boolean {
  const at = usualStart.length + 1
  if (!startsAsUsual(line) || !line.has(quote, at + uuidLength) || !startsAsUsual(previous)) return false
  line.copy(at, ownField, ownKey.length, uuidLength)
  const length = previous.end - previous.start
  for (const place of idPlaces) if (previous.has(ownField, length - place)) return true
  const index = previous.bytes.lastIndexOf(ownField)
  // What follows a result's id is the result, which is of any length.
  if (index >= 0 && length - index < usualTailBytes) idPlaces.copyWithin(1, 0)[0] = length - index
  return index >= 0
}

function parentUuidOf(line: Line): string | undefined {
  const start = usualStart.length + 1
  const isUsual = line.head.startsWith(usualStart) && line.head.indexOf('"', start) === start + uuidLength
  return isUsual ? line.head.slice(start, start + uuidLength) : string(line.row?.parentUuid)
}

function is(line: Line, uuid: string): boolean {
  if (!line.head.startsWith(usualStart)) return line.row?.uuid === uuid
  return line.bytes.lastIndexOf(`"uuid":"${uuid}"`, 'latin1') >= 0
}
