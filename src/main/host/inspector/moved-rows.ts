/** A log names files by where they were. Its readers compare them with the disk, so they are given where they are. */
import { afterMoves } from '../../../shared/inspector/paths'
import type { FolderMove } from '../../../shared/session'
import type { Fields } from '../agents/logs/json'

/** Changes the fields that are a path, or that start with a heading about one. The text of a file stays as it was sent. */
export function movedRow(row: Fields, moves: readonly FolderMove[] = []): Fields {
  const moved = (value: unknown): unknown => {
    if (typeof value === 'string') return movedText(value, moves)
    if (Array.isArray(value)) return value.map(moved)
    if (typeof value !== 'object' || value === null) return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, moved(inner)]))
  }
  return moves.length > 0 ? (moved(row) as Fields) : row
}

function movedText(text: string, moves: readonly FolderMove[]): string {
  if (!text.includes('\n')) return afterMoves(text, moves)
  return text.replace(/(?<=^# \S+ instructions for ).+/, (path) => afterMoves(path, moves))
}
