import { useState } from 'react'
import type { SearchQuery, SearchResult } from '../../shared/search'
import type { Search } from './use-search'

/** The results, best first. While `isHeld`, those that have been shown keep their places, and better ones go below them. */
export function useSteadyOrder({ results, query }: Search, isHeld: boolean): SearchResult[] {
  const [last, setLast] = useState<{ results: SearchResult[]; shown: SearchResult[]; query?: SearchQuery }>()
  const isKept = isHeld && last !== undefined && last.query === query
  const shown = !isKept ? results : last.results === results ? last.shown : [...new Set([...last.shown, ...results])]
  if (shown !== last?.shown || query !== last.query) setLast({ results, shown, query })
  return shown
}
