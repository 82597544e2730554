import type { TokenCounts } from '../../../../shared/items'
import { fields, number } from '../logs/json'

/** Undefined for a call that was never answered. */
export function tokensOf(logged: unknown): TokenCounts | undefined {
  const tokens = fields(logged)
  const cache = fields(tokens.cache)
  const count = (value: unknown) => Math.max(0, number(value) ?? 0)
  const [input, cacheRead, cacheWrite] = [count(tokens.input), count(cache.read), count(cache.write)]
  const [said, reasoning, total] = [count(tokens.output), count(tokens.reasoning), number(tokens.total)]
  // Older versions kept the provider's own count, which has the reasoning in it for most. The oldest give no total.
  const hasReasoning = total === undefined ? reasoning <= said : total === input + cacheRead + cacheWrite + said
  const output = hasReasoning ? said : said + reasoning
  return input + cacheRead + cacheWrite + output > 0 ? { input, output, cacheRead, cacheWrite } : undefined
}
