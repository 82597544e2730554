/** What a search looks for. */
import { inFolder, isInFolder } from '../../../../shared/inspector/paths'
import type { Row } from '../../../../shared/rows'
import type { SearchQuery } from '../../../../shared/search'
import { termsOf } from '../../../../shared/search-terms'
import { markdownPattern, textPattern } from '../../../../shared/text-pattern'
import { piecesOf } from './gist'
import { probeOf } from './signature'

/** One word or phrase. */
export class Term {
  readonly text: string
  readonly literal: RegExp
  /** To look for in gists, and in signatures. */
  readonly needle: Buffer
  readonly probe: Int32Array
  readonly #inMarkdown: RegExp

  constructor(text: string) {
    this.text = text
    this.literal = textPattern(text)
    this.#inMarkdown = markdownPattern(text)
    const pieces = piecesOf(text)
    this.needle = Buffer.from(pieces[0] ?? '')
    this.probe = probeOf(pieces)
  }

  patternFor(source: Row['type'] | 'title'): RegExp {
    return source === 'message' || source === 'thought' ? this.#inMarkdown : this.literal
  }
}

export class Query {
  readonly asked: SearchQuery
  readonly toolOutput: boolean
  /** Each once, and the longest first, which tends to be the rarest. */
  readonly terms: readonly Term[]
  /** The terms in the order typed. */
  readonly phrase: Term
  /** The last part of the path that `edited` names. */
  readonly fileName?: Term
  /** What is looked for first, since rows without it are of no interest until it has been found. */
  readonly lead: Term

  constructor(asked: SearchQuery) {
    const { text, phrase, session, toolOutput = false, edited } = asked
    const typed = phrase || session ? [text].filter(Boolean) : termsOf(text)
    this.asked = asked
    this.toolOutput = toolOutput
    this.terms = [...new Set(typed)].sort((a, b) => b.length - a.length).map((each) => new Term(each))
    this.phrase = new Term(typed.join(' '))
    this.fileName = edited && new Term(edited[0]?.split(/[\\/]/).at(-1) ?? '')
    this.lead = this.fileName ?? this.terms[0] ?? this.phrase
    // A word that is typed twice is still one word.
    if (this.terms[0] && this.terms.length === 1) this.phrase = this.terms[0]
  }

  get isEmpty(): boolean {
    return this.terms.length === 0 && !this.fileName
  }

  isInTitle(term: Term, title: string | undefined): boolean {
    return title !== undefined && !this.asked.from && term.literal.test(title)
  }

  areAllInTitle(title: string | undefined): boolean {
    return this.terms.length > 0 && this.terms.every((term) => this.isInTitle(term, title))
  }

  /** A relative path is taken to be in `cwd`. */
  isTheFile(path: string, cwd: string): boolean {
    const whole = inFolder(cwd, path)
    return this.asked.edited?.some((own) => own.length === whole.length && isInFolder(whole, own)) ?? false
  }
}
