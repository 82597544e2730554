/** What a search looks for. */
import type { Row } from '../../../../shared/rows'
import type { SearchQuery } from '../../../../shared/search'
import { markdownPattern, textPattern } from '../../../../shared/text-pattern'

export class Query {
  readonly text: string
  readonly toolOutput: boolean
  readonly literal: RegExp
  readonly #inMarkdown: RegExp

  constructor({ text, toolOutput = false }: Pick<SearchQuery, 'text' | 'toolOutput'>) {
    this.text = text
    this.toolOutput = toolOutput
    this.literal = textPattern(text)
    this.#inMarkdown = markdownPattern(text)
  }

  patternFor(source: Row['type']): RegExp {
    return source === 'message' || source === 'thought' ? this.#inMarkdown : this.literal
  }
}
