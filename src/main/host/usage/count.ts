/** Counts each of one agent's model calls once, for the session that the user started and on the user's day. */
import { addTally, emptyTally, type Quota, type Tally, tokensIn } from '../../../shared/usage'
import type { StoredSession } from '../agents/source'
import type { LoggedCall, SessionUsage } from '../agents/usage'

export interface ReadSession {
  session: StoredSession
  usage: SessionUsage
}

/** What one session and its subagents used. */
export interface Spending {
  agent: string
  sessionId: string
  /** Empty when the log names none, as is a model. */
  cwd: string
  cells: Cell[]
}

export interface Cell extends Tally {
  day: string
  model: string
}

export interface Counted {
  spending: Spending[]
  /** The last day on which a call was counted that may be a copy. Empty for none. */
  lastCopy: string
}

interface Owned {
  call: LoggedCall
  owner: ReadSession
}

/** Beyond this, a time is a fault in the log. */
const lastTime = Date.UTC(2200, 0)

export function countOnce(agent: string, sessions: ReadSession[], dayOf: (time: number) => string): Counted {
  const byId = new Map(sessions.map((read) => [read.session.sessionId, read]))
  const spending = new Map<string, Spending & { byKey: Map<string, Cell> }>()
  const spendingOf = new Map<ReadSession, Spending & { byKey: Map<string, Cell> }>()
  for (const read of sessions) {
    const sessionId = topOf(read, byId)
    const cwd = byId.get(sessionId)?.usage.cwd || read.usage.cwd || ''
    const shared = spending.get(sessionId) ?? { agent, sessionId, cwd, cells: [], byKey: new Map() }
    spending.set(sessionId, shared)
    spendingOf.set(read, shared)
  }

  let lastCopy = ''
  for (const { call, owner } of distinct(sessions)) {
    const tally = tallyOf(call)
    const target = spendingOf.get(owner)
    if (!target || (tally.calls === 0 && !tally.cost)) continue
    const { model = '', at } = call
    const day = dayOf(at > 0 && at < lastTime ? at : owner.session.modifiedAt)
    if (call.copied && day > lastCopy) lastCopy = day
    let cell = target.cells.at(-1)
    if (cell?.day !== day || cell.model !== model) cell = target.byKey.get(`${day} ${model}`)
    if (!cell) {
      cell = { day, model, ...emptyTally() }
      target.byKey.set(`${day} ${model}`, cell)
      target.cells.push(cell)
    }
    addTally(cell, tally)
  }
  const used = [...spending.values()].filter(({ cells }) => cells.length > 0)
  return { spending: used.map(({ byKey: _, ...rest }) => rest), lastCopy }
}

/** A call belongs to the session that does not mark it as a copy, or else to the one that logged it first. */
function distinct(sessions: ReadSession[]): Owned[] {
  const all: Owned[] = []
  const byId = new Map<string, Owned>()
  for (const owner of sessions.toSorted((a, b) => a.session.modifiedAt - b.session.modifiedAt)) {
    for (const call of owner.usage.calls) {
      const known = call.id === undefined ? undefined : byId.get(call.id)
      if (!known) {
        const owned = { call, owner }
        all.push(owned)
        if (call.id !== undefined) byId.set(call.id, owned)
        continue
      }
      const isOriginal = !call.copied === !known.call.copied ? call.at < known.call.at : !call.copied
      const { at, copied } = isOriginal ? call : known.call
      const [fuller, other] = isFuller(call, known.call) ? [call, known.call] : [known.call, call]
      known.call = { ...fuller, at, copied, cost: fuller.cost ?? other.cost }
      if (isOriginal) known.owner = owner
    }
  }
  return all
}

function isFuller(a: LoggedCall, b: LoggedCall): boolean {
  return a.output === b.output ? tokensIn(a) > tokensIn(b) : a.output > b.output
}

function topOf({ session, usage }: ReadSession, byId: Map<string, ReadSession>): string {
  const line = [session.sessionId]
  for (let id = usage.parentId; id !== undefined && !line.includes(id); id = byId.get(id)?.usage.parentId) line.push(id)
  return line.at(-1) ?? session.sessionId
}

function tallyOf(call: LoggedCall): Tally {
  const [input, output] = [amount(call.input), amount(call.output)]
  const [cacheRead, cacheWrite] = [amount(call.cacheRead), amount(call.cacheWrite)]
  const tokens = input + output + cacheRead + cacheWrite
  const cost = call.cost === undefined ? undefined : amount(call.cost)
  const unpriced = cost === undefined ? tokens : 0
  return { input, output, cacheRead, cacheWrite, cost, unpriced, calls: tokens > 0 ? 1 : 0 }
}

/** One absurd figure in a log would otherwise spoil every sum. */
function amount(value = 0): number {
  return value > 0 && value <= Number.MAX_SAFE_INTEGER ? value : 0
}

/** The newest reading of each limit, unless the limit has been reset since. */
export function latestQuota(agent: string, sessions: ReadSession[], now: number): Quota[] {
  const readings = sessions.flatMap(({ usage }) => usage.quota ?? []).sort((a, b) => a.at - b.at)
  const latest = new Map(readings.map((reading) => [`${reading.name} ${reading.windowMinutes}`, reading]))
  return [...latest.values()]
    .filter(({ at, resetsAt, windowMinutes = 0 }) => (resetsAt ?? at + windowMinutes * 60_000) > now)
    .sort((a, b) => (a.name ?? '').localeCompare(b.name ?? '') || (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0))
    .map((reading) => ({ agent, ...reading }))
}
