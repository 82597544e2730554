import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { isWithin } from '../../paths'

/** Old folder to new folder, as the user located them. */
export type Moves = Readonly<Record<string, string>>

/** Where a folder that is gone can be found now, through one move or several. A subfolder goes with its parent. */
export function relocate(
  folder: string,
  moves: Moves,
  exists: (path: string) => boolean = existsSync,
): string | undefined {
  // The most specific move wins, and each is used once, so moves in a circle come to an end.
  const unused = Object.entries(moves).sort(([a], [b]) => b.length - a.length)
  for (let current = folder; ;) {
    const index = unused.findIndex(([from]) => isWithin(current, from))
    const [move] = index < 0 ? [] : unused.splice(index, 1)
    if (!move) return undefined
    current = join(move[1], relative(move[0], current))
    if (exists(current)) return current
  }
}
