import { isLeftBranch } from '../../shared/items'
import { printableLine } from '../../shared/printable'
import { Failure } from '../../shared/problem'
import { longestQuery, type SearchResult } from '../../shared/search'
import type { Command } from './command'
import { sentence, sessionLine } from './output'
import { placesOf } from './scope'

export const run: Command = async ({ operands, flags, environment, library, t, out }) => {
  const text = operands.join(' ')
  if (text.length > longestQuery) throw new Failure({ key: 'cli.longQuery', values: { limit: longestQuery } })
  const { scope, place } = await placesOf(flags, environment)
  const query = { text, toolOutput: flags['tool-output'], ...scope }
  const limit = Number(flags.limit ?? Infinity)
  const found: SearchResult[] = []
  const finished = Promise.withResolvers<void>()

  const stop = library.search(query, ({ results, done, problem }) => {
    for (const result of results.flatMap(place).slice(0, limit - found.length)) {
      found.push(result)
      const quotes = result.matches.map(({ before, match, after, under }) => {
        const mark = under?.some(isLeftBranch) ? `[${t('logs.leftBranch')}] ` : ''
        return `    ${mark}${printableLine(before + match + after)}`
      })
      if (!flags.json) out.line([sessionLine(result, out, t), ...quotes].join('\n'))
    }
    if (problem) out.warn(sentence(problem, t))
    if (done || found.length === limit) finished.resolve()
  })
  await finished.promise
  stop()
  if (flags.json) out.json(found)
  else if (found.length === 0) out.warn(t('cli.noMatch'))
}
