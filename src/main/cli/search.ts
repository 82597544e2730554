import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { isLeftBranch } from '../../shared/items'
import { printableLine } from '../../shared/printable'
import { Failure } from '../../shared/problem'
import { bestFirst, longestQuery, type SearchQuery, type SearchResult, speakers } from '../../shared/search'
import { type Command, Misuse } from './command'
import { daysOf } from './days'
import { sentence, sessionLine } from './output'
import { placesOf } from './scope'

export const run: Command = async ({ operands, flags, environment, library, t, out }) => {
  const text = operands.join(' ')
  if (!(flags.phrase ? text : text.trim()) && flags.edited === undefined) {
    throw new Misuse({ key: 'cli.usage', values: { usage: t('cli.help.search.usage') } })
  }
  if (text.length > longestQuery) throw new Failure({ key: 'cli.longQuery', values: { limit: longestQuery } })
  const from = speakers.find((speaker) => speaker === flags.from)
  if (from !== flags.from) throw new Misuse({ key: 'search.badSpeaker' })
  const { scope, place, isNarrowed } = await placesOf(flags, environment)
  const limit = flags.limit === undefined ? undefined : Number(flags.limit)
  const query: SearchQuery = {
    text,
    phrase: flags.phrase,
    toolOutput: flags['tool-output'],
    from,
    edited: flags.edited === undefined ? undefined : await namesOf(flags.edited),
    limit: isNarrowed ? undefined : limit,
    newestFirst: flags.newest,
    ...daysOf(flags),
    ...scope,
  }

  const all: SearchResult[] = []
  await new Promise<void>((finished) => {
    library.search(query, ({ results, done, problem }) => {
      for (const result of results) all.push(...place(result))
      if (problem) out.warn(sentence(problem, t))
      if (done) finished()
    })
  })
  const found = all.sort(flags.newest ? (a, b) => b.updatedAt - a.updatedAt : bestFirst).slice(0, limit)
  const linesOf = (result: SearchResult) => [
    sessionLine(result, out, t),
    ...result.matches.map(({ before, match, after, under }) => {
      const mark = under?.some(isLeftBranch) ? `[${t('logs.leftBranch')}] ` : ''
      return `    ${mark}${printableLine(before + match + after)}`
    }),
  ]
  if (flags.json) out.json(found)
  else if (found.length === 0) out.warn(t('cli.noMatch'))
  else out.line(found.flatMap(linesOf).join('\n'))
}

/** Agents mostly name a file by its folder's real path. The file itself may be gone. */
async function namesOf(file: string): Promise<string[]> {
  const path = resolve(file)
  const folder = await realpath(dirname(path)).catch(() => dirname(path))
  return [...new Set([path, join(folder, basename(path))])]
}
