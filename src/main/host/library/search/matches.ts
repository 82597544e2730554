/**
 * The plain scan that defines what a search finds and how it ranks. Signatures, text in memory and the sources' candidates
 * only choose what it is run on.
 */
import type { SearchMatch, SearchResult, Snippet } from '../../../../shared/search'
import { type Passage, speakerOf } from './passages'
import type { Query, Term } from './query'
import { closeSnippet, snippetOf } from './snippets'

/** A match far from its log's end takes long to check, so only the first results quote more than their last. */
export const quotes = { first: 50, each: 3, later: 1 }

/** One session's passages that may hold all these terms, latest first. */
export type Passages = (terms: readonly Term[]) => Iterable<Passage>

export type Matcher = (passage: Passage) => Snippet | undefined

/** What a session's rows say of a query. */
export type Findings =
  | { rank: 'phrase' | 'close'; matches: SearchMatch[] }
  /** The last match of each of the query's terms, where it has one. */
  | { rank: 'apart'; matches: (SearchMatch | undefined)[] }

export const nothingInRows: Findings = { rank: 'apart', matches: [] }

/** Undefined when the session is no result whatever its title. */
export function find(passages: Passages, query: Query, wanted: number, cwd: string): Findings | undefined {
  const { terms, phrase, fileName } = query
  if (fileName) {
    const edits = lastMatches(passages([fileName]), editMatcher(query, cwd), wanted)
    if (edits.length === 0) return undefined
    if (terms.length === 0) return { rank: 'phrase', matches: edits }
  }
  const phrases = lastMatches(passages([phrase]), termMatcher(query, phrase), wanted)
  if (phrases.length > 0) return { rank: 'phrase', matches: phrases }
  if (terms.length === 1) return nothingInRows
  const close = lastMatches(passages(terms), closeMatcher(query), wanted)
  if (close.length > 0) return { rank: 'close', matches: close }
  return { rank: 'apart', matches: terms.map((term) => lastMatches(passages([term]), termMatcher(query, term), 1)[0]) }
}

/** A word may be in the title or in a row. */
export function resultOf(
  findings: Findings | undefined,
  title: string | undefined,
  query: Query,
  wanted: number,
): Pick<SearchResult, 'rank' | 'matches'> | undefined {
  if (!findings) return undefined
  const together = findings.rank === 'apart' ? [] : findings.matches.slice(-wanted)
  if (query.areAllInTitle(title))
    return { rank: 'title', matches: [...titleMatch(title, query, query.terms), ...together] }
  if (findings.rank !== 'apart') return { rank: findings.rank, matches: together }
  const lacking = query.terms.filter((_, index) => !findings.matches[index])
  if (!lacking.every((term) => query.isInTitle(term, title))) return undefined
  const inRows = findings.matches.filter((match) => match !== undefined)
  return { rank: 'apart', matches: [...titleMatch(title, query, lacking), ...inRows].slice(0, quotes.each) }
}

function titleMatch(title = '', { phrase }: Query, terms: readonly Term[]): SearchMatch[] {
  const [first] = terms.toSorted((a, b) => title.search(a.literal) - title.search(b.literal))
  const snippet = first && (snippetOf(title, phrase.literal) ?? snippetOf(title, first.literal))
  return snippet ? [{ source: 'title', ...snippet }] : []
}

/** The first match in each of the last rows that have one, in transcript order. */
export function lastMatches(passages: Iterable<Passage>, matcher: Matcher, wanted: number): SearchMatch[] {
  const matches: SearchMatch[] = []
  for (const passage of passages) {
    const snippet = matcher(passage)
    if (snippet && matches.push({ ...passage.place, ...snippet }) === wanted) break
  }
  return matches.reverse()
}

export function termMatcher(query: Query, term: Term): Matcher {
  return inTexts(query, (text, { place }) => snippetOf(text, term.patternFor(place.source)))
}

export function closeMatcher(query: Query): Matcher {
  const { terms } = query
  const othersLength = terms.slice(1).reduce((sum, { text }) => sum + text.length, 0)
  const patternsFor = ({ place }: Passage) => terms.map((term) => term.patternFor(place.source))
  return inTexts(query, (text, passage) => closeSnippet(text, patternsFor(passage), othersLength))
}

function editMatcher(query: Query, cwd: string): Matcher {
  return ({ edits }) => {
    const path = edits?.find((each) => query.isTheFile(each, cwd))
    const name = path?.slice(path.length - query.lead.text.length)
    return path && name ? { before: path.slice(0, -name.length), match: name, after: '' } : undefined
  }
}

function inTexts({ asked: { from } }: Query, look: (text: string, passage: Passage) => Snippet | undefined): Matcher {
  return (passage) => {
    if (from && speakerOf(passage.place) !== from) return undefined
    for (const text of passage.texts) {
      const snippet = look(text, passage)
      if (snippet) return snippet
    }
    return undefined
  }
}
