/**
 * The parts of a log that are not its conversation: branches that were left, and the subagents that older versions
 * wrote into it. A part is named by the offset of its first row, and is read as a log of its own rows alone.
 */
import { Failure } from '../../../../shared/problem'
import { type Bytes, openBytes, pickBytes, type Range } from '../logs/bytes'
import { type Lines, peekLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { Branch } from './branch'
import { pathOf } from './ids'
import { isLinked } from './links'
import { isQueueRow } from './queue'
import { type Owner, Tree } from './tree'

interface Part {
  ranges: Range[]
  sidechain: boolean
}

/** Finding the parts takes a pass over the log, and they are read one after another. */
const found = new Map<string, Map<number, Part>>()
const keptLogs = 16

/** A session's own rows, whether they are a whole file or a part of one. */
export function openLog({ sessionId, path, modifiedAt }: LogFile): { bytes: Bytes; owner: Owner } {
  const { top, agentId, offsets } = pathOf(sessionId)
  let bytes = openBytes(path)
  let owner = { sessionId: top, sidechain: agentId !== undefined }
  let key = `${path} ${modifiedAt} ${bytes.size}`
  try {
    for (const offset of offsets) {
      const parts = found.get(key) ?? peekLines(bytes, (lines) => partsOf(lines, owner))
      found.delete(key)
      found.set(key, parts)
      for (const oldest of found.keys().take(Math.max(0, found.size - keptLogs))) found.delete(oldest)
      const part = parts.get(offset)
      if (!part) throw new Failure({ key: 'logs.changed' })
      bytes = pickBytes(bytes, part.ranges)
      owner = { ...owner, sidechain: part.sidechain }
      key += ` ${offset}`
    }
  } catch (error) {
    bytes.close()
    throw error
  }
  return { bytes, owner }
}

function partsOf(lines: Lines, owner: Owner): Map<number, Part> {
  const tree = new Tree(lines, owner)
  const branch = new Branch(tree, tree.lastBefore(lines.size))
  const parts = new Map<number, Part>()
  const partByRow = new Map<number, Part | undefined>()
  const begin = (offset: number, sidechain: boolean): Part => {
    const part = { ranges: [], sidechain }
    parts.set(offset, part)
    return part
  }
  /** The branch that was last written to, which also takes the rows that have no place of their own in the tree. */
  let current: Part | undefined
  let subagent: Part | undefined
  for (const line of lines.forwards()) {
    let part: Part | undefined
    if (!isLinked(line)) part = isQueueRow(line) ? current : undefined
    else if (branch.shows(line)) current = undefined
    else if (line.row?.type === 'progress') part = current
    else if (tree.isSubagents(line)) {
      const parent = tree.links.parentOf(line)
      const inherited = parent === 'lost' ? subagent : parent && partByRow.get(parent.start)
      part = subagent = inherited ?? current ?? begin(line.start, true)
    } else if (branch.forksAt(line)) part = current = begin(line.start, owner.sidechain)
    else {
      const place = tree.links.placeOf(line)
      const above = place.start < line.start ? place : tree.parentOf(line)
      part = current = partByRow.get(above?.start ?? -1) ?? current
    }
    if (!part) continue
    partByRow.set(line.start, part)
    const last = part.ranges.at(-1)
    if (last?.end === line.start) last.end = line.end
    else part.ranges.push({ start: line.start, end: line.end })
  }
  return parts
}
