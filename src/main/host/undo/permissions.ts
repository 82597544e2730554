/**
 * Git knows only whether a file is executable. So that a private file does not come back for all to read, the permissions
 * of those that a working copy never reads are noted once, where they are unusual.
 */
import { modes } from '../../../shared/git'
import type { Version } from './changes'
import { mapFew, statOf } from './disk'

const usual = new Set([0o644, 0o664, 0o666, 0o755, 0o775, 0o777])
/** More than these would keep a message waiting, and are looked at alongside it. */
const fewFiles = 1000

export class Permissions {
  readonly #unusual = new Map<string, number>()

  async note(root: string, paths: string[], signal: AbortSignal): Promise<void> {
    const noting = mapFew(paths, async (path) => {
      const stats = signal.aborted ? undefined : await statOf(root, path).catch(() => undefined)
      if (stats?.isFile() && !usual.has(stats.mode & 0o777)) this.#unusual.set(path, stats.mode & 0o777)
    })
    if (paths.length <= fewFiles) await noting
  }

  /** Adds them to what git has of a file. */
  complete(path: string, indexed: Version | undefined): Version | undefined {
    const permissions = this.#unusual.get(path)
    if (!indexed || permissions === undefined) return indexed
    return indexed.mode === (permissions & 0o100 ? modes.executable : modes.file)
      ? { ...indexed, permissions }
      : indexed
  }
}
