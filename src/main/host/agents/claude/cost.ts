/**
 * The cost that Claude Code logs. On leaving a session it writes a `cost-state` row with running totals for each model,
 * subagents included. Resuming carries those totals on under the same `startTime`, and so does a fork. What a row adds
 * is shared out, by their tokens, among the calls that it paid for.
 */
import { tokensIn } from '../../../../shared/usage'
import { type Fields, fields, number } from '../logs/json'
import type { LoggedCall } from '../usage'

export interface CostState {
  row: Fields
  /** The time of the reply that follows it in its log. The row itself has none. */
  until: number
}

interface Spent {
  cost: number
  tokens: number
}

/**
 * Sets the calls' costs, and gives the money that went on models with no logged call, such as the one that writes titles.
 * `original` gives the states of the session that this one was forked from.
 */
export function priceCalls(calls: LoggedCall[], states: CostState[], original: () => CostState[]): LoggedCall[] {
  if (states.length === 0) return []
  const own = calls.filter(({ copied }) => !copied).sort((a, b) => b.at - a.at)
  const previous = new Map<number, Fields>()
  const unlogged: LoggedCall[] = []
  for (const { row, until } of states) {
    const start = number(row.startTime)
    if (start === undefined) continue
    const open = own.filter(({ at, cost }) => cost === undefined && at >= start && at < until)
    const isInherited = !previous.has(start) && calls.some(({ copied, at }) => copied && at >= start)
    const before = isInherited ? inherited(row, open, original()) : (previous.get(start) ?? {})
    previous.set(start, row)
    // The price of a model that it does not know is a guess.
    if (!before || row.hasUnknownModelCost === true) continue
    const earlier = spentIn(before)
    for (const [model, now] of spentIn(row)) {
      const cost = now.cost - (earlier.get(model)?.cost ?? 0)
      if (cost <= 0) continue
      const ofModel = open.filter((call) => call.model === model)
      if (share(ofModel, { cost, tokens: now.tokens - (earlier.get(model)?.tokens ?? 0) })) continue
      const at = Math.max(start, own.find((call) => call.at < until)?.at ?? 0)
      unlogged.push({ id: `cost:${start}:${model}:${now.cost}`, at, model, cost, input: 0, output: 0 })
    }
  }
  return unlogged
}

/** Takes the newest calls, as many as the tokens account for: a run that was killed logged no cost. False for none. */
function share(newestFirst: LoggedCall[], { cost, tokens }: Spent): boolean {
  let sum = 0
  const paid: LoggedCall[] = []
  for (const call of newestFirst) {
    if (sum + tokensIn(call) > tokens) break
    sum += tokensIn(call)
    paid.push(call)
  }
  for (const call of sum > 0 ? paid : []) call.cost = (cost * tokensIn(call)) / sum
  return sum > 0
}

/** The original's totals that a fork began with. Undefined if they are gone, which leaves its first run without a cost. */
function inherited(row: Fields, own: LoggedCall[], states: CostState[]): Fields | undefined {
  const forkedAt = own.at(-1)?.at ?? Infinity
  const room = tokensOf(row) - own.reduce((sum, call) => sum + tokensIn(call), 0)
  const run = states.filter((state) => state.row.startTime === row.startTime)
  // Once the original has gone on, the states that follow are too late.
  const last = run.find(({ until }) => until > forkedAt)?.until ?? Infinity
  return run.findLast((state) => state.until <= last && tokensOf(state.row) <= room)?.row
}

function tokensOf(row: Fields): number {
  return spentIn(row)
    .values()
    .reduce((sum, { tokens }) => sum + tokens, 0)
}

function spentIn(row: Fields): Map<string, Spent> {
  const spent = new Map<string, Spent>()
  for (const [name, usage] of Object.entries(fields(row.modelUsage))) {
    const count = (key: string) => number(fields(usage)[key]) ?? 0
    // Replies name their model without the size of its context, such as `[1m]`.
    const model = name.replace(/\[\w+\]$/, '')
    const { cost, tokens } = spent.get(model) ?? { cost: 0, tokens: 0 }
    const cached = count('cacheReadInputTokens') + count('cacheCreationInputTokens')
    spent.set(model, {
      cost: cost + count('costUSD'),
      tokens: tokens + count('inputTokens') + count('outputTokens') + cached,
    })
  }
  return spent
}
