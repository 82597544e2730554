/**
 * Fuzzy matching of paths. Scoring takes over a kilobyte and several microseconds a path, so a plain scan first picks
 * the likely ones: the shortest few hundred for each way in which a path can match.
 */
import fuzzysort from 'fuzzysort'

export type Matcher = (text: string) => string[]

const maxResults = 50
const candidatesPerWay = 500

export function matcherOf(paths: string[]): Matcher {
  const shortestFirst = paths.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1))
  const lowered = shortestFirst.map((path) => path.toLowerCase().normalize())
  return (text) => {
    const query = text.replaceAll('\\', '/').replace(/^\.\//, '').toLowerCase().normalize()
    if (query === '') return shallowest(shortestFirst)
    const counts = [0, 0, 0, 0]
    const candidates = shortestFirst.filter((_, index) => {
      const way = wayOf(lowered[index] ?? '', query)
      return way !== undefined && (counts[way] = (counts[way] ?? 0) + 1) <= candidatesPerWay
    })
    const found = fuzzysort.go(query, candidates, { limit: maxResults, threshold: 0 }).map(({ target }) => target)
    fuzzysort.cleanup()
    return found
  }
}

/** Whether the query is in the file's name or only in its path, and whether in one piece or scattered. */
function wayOf(path: string, query: string): number | undefined {
  if (!holdsInOrder(path, query, 0)) return undefined
  const name = path.lastIndexOf('/') + 1
  if (path.includes(query, name)) return 0
  if (path.includes(query)) return 1
  return holdsInOrder(path, query, name) ? 2 : 3
}

function holdsInOrder(path: string, query: string, from: number): boolean {
  for (let index = 0, next = from; index < query.length; index++) {
    next = path.indexOf(query.charAt(index), next) + 1
    if (next === 0) return false
  }
  return true
}

/** Hidden files count as lying deeper. */
function shallowest(paths: string[]): string[] {
  const byDepth = Map.groupBy(paths, (path) => path.split('/', 4).length + (path.startsWith('.') ? 2 : 0))
  const levels = [...byDepth].sort(([a], [b]) => a - b)
  return levels.flatMap(([, level]) => level.slice(0, maxResults).sort()).slice(0, maxResults)
}
