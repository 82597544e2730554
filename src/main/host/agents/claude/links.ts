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
const uuidLength = 36
const uuidKey = Buffer.from('uuid"')
/** A parent that is not there costs a pass over the log. After this many, only nearby rows are looked at. */
const fullSearches = 2
const nearbyBytes = 256 * 1024
/** A late row starts at most this many rows after its host, and among the nearby bytes. */
const lateRows = 8
const keptRows = 256

interface Link {
  line: Line
  /** The row before it in the file. */
  previous?: Link | null
  /** Whether that row is its parent. */
  follows?: boolean
  late?: Line[]
  host?: Line | null
}

export class Links {
  readonly #lines: Lines
  /** The rows that were last looked at, by offset. Each is asked about again for its neighbours' sake. */
  readonly #recent = new Map<number, Link>()
  #misses = 0

  constructor(lines: Lines) {
    this.#lines = lines
  }

  /** The row just before this one, if that is its parent. */
  follows(line: Line): Line | undefined {
    const link = this.#linkOf(line)
    const previous = this.#follows(link) ? link.previous?.line : undefined
    return previous && this.placeOf(previous)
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
    const host = this.#hostOf(line)
    return host ? this.placeOf(host) : line
  }

  /** The rows that stand at this row's place, in their true order. */
  rowsAt(line: Line): Line[] {
    return this.#hostOf(line) ? [] : this.#withGuests(line)
  }

  /** Whether a row before this offset is the host of one after it. */
  isLateAcross(offset: number): boolean {
    return this.#rowsFrom(offset, offset).some((line) => this.placeOf(line).start < offset)
  }

  #withGuests(line: Line): Line[] {
    const link = this.#linkOf(line)
    if (this.#follows(link)) return [line]
    const guests = this.#lateAncestors(link).filter((late) => this.#hostOf(late)?.start === line.start)
    return [...guests.flatMap((guest) => this.#withGuests(guest)), line]
  }

  #hostOf(line: Line): Line | null {
    const own = this.#linkOf(line)
    if (own.host !== undefined) return own.host
    own.host = null
    for (let count = 0, link = this.#previous(own); link && link.line.start + nearbyBytes > line.start;) {
      if (
        !(link.follows ?? this.#follows(link)) &&
        this.#lateAncestors(link).some(({ start }) => start === line.start)
      ) {
        own.host = link.line
      }
      link = ++count < lateRows ? (link.previous ?? this.#previous(link)) : null
    }
    return own.host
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
    const uuid = parentUuidOf(link.line)
    const previous = this.#previous(link)
    return (link.follows = uuid !== undefined && previous !== null && is(previous.line, uuid))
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
    let link = this.#recent.get(line.start)
    if (link) return link
    if (this.#recent.size >= keptRows) this.#recent.clear()
    this.#recent.set(line.start, (link = { line }))
    return link
  }

  #find(uuid: string, end: number, floor: number): Line | undefined {
    return this.#lines.containing(`"${uuid}"`, end, floor).find((line) => isLinked(line) && is(line, uuid))
  }
}

/** Whether the row is part of the tree. Titles, snapshots and the like are not. */
export function isLinked(line: Line): boolean {
  if (line.head.startsWith(usualStart)) return true
  return !isRequestCopy(line) && line.bytes.includes(uuidKey) && typeof line.row?.uuid === 'string'
}

/** Copies of what was sent to the API, which are large and hold nothing new. */
export function isRequestCopy(line: Line): boolean {
  return line.head.startsWith('{"type":"api-request')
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
