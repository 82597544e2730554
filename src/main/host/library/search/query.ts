/** What a search looks for. */
import { linkEnd, markdownMark, unmarkedRuns } from '../../../../shared/markdown-marks'
import type { Row } from '../../../../shared/rows'
import type { SearchQuery } from '../../../../shared/search'
import { textPattern } from '../../../../shared/text-pattern'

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
