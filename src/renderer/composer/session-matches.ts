/** Which sessions `@` offers. */
import type { Listed } from '../app/sessions'

const offered = 5

/**
 * Those whose title has every word of the query, where a dash parts words since a space would end the mention. The
 * folder's own come first, and then the most recent.
 */
export function matchingSessions(sessions: Iterable<Listed>, query: string, cwd: string): Listed[] {
  const words = query.toLowerCase().split('-').filter(Boolean)
  if (words.length === 0) return []
  const found = Iterator.from(sessions).filter(({ title = '' }) => {
    const lower = title.toLowerCase()
    return words.every((word) => lower.includes(word))
  })
  return [...found]
    .sort((a, b) => Number(b.cwd === cwd) - Number(a.cwd === cwd) || b.updatedAt - a.updatedAt)
    .slice(0, offered)
}
