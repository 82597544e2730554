/** What a search looks for. A reply is matched as it reads on screen, so a phrase may run across Markdown's marks. */
import type { Row } from '../../../../shared/rows'
import type { SearchQuery } from '../../../../shared/search'
import { textPattern } from '../../../../shared/text-pattern'

/** Emphasis, code and the start of a link. */
export const markdownMark = /[*_~`]|\[/
export const linkEnd = /\]\(([^\s\])]{0,2000})\)/

export class Query {
  readonly text: string
  readonly toolOutput: boolean
  readonly literal: RegExp
  readonly #inMarkdown: RegExp

  constructor({ text, toolOutput = false }: Pick<SearchQuery, 'text' | 'toolOutput'>) {
    this.text = text
    this.toolOutput = toolOutput
    this.literal = textPattern(text)
    const runs = unmarkedRuns(text).map((run) => textPattern(run).source)
    this.#inMarkdown = new RegExp(runs.join(`(?:${markdownMark.source}|${linkEnd.source}){0,4}`), 'iu')
  }

  patternFor(source: Row['type']): RegExp {
    return source === 'message' || source === 'thought' ? this.#inMarkdown : this.literal
  }
}

/**
 * Cuts a text wherever marks could lie: anywhere but inside a word. Beside a mark that was typed there is no cut,
 * which leaves a pattern only one way to match.
 */
export function unmarkedRuns(text: string): string[] {
  const runs: string[] = []
  let previous = ''
  for (const character of text) {
    const joined = /^[\p{Cased}\d]{2}$|[*_~`[\]]/u.test(previous + character)
    runs.push((joined ? (runs.pop() ?? '') : '') + character)
    previous = character
  }
  return runs
}
