/**
 * A change as git reports it. Paths are from the repository's root, with `/`. In paths and text, a byte that is not
 * UTF-8 is a lone surrogate from U+DC80 to U+DCFF, so that the host can get the bytes back.
 */

export const modes = { file: '100644', executable: '100755', link: '120000', submodule: '160000' } as const

/** What can be begun in a worktree, and not finished. */
export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert'

export interface FileVersion {
  path: string
  mode: string
  /** Of the blob, or of a submodule's commit. For a file on disk, what `git hash-object` gives, or if it was not read, a stamp. */
  id: string
}

export interface FileChange {
  /** Where it is now, or was before it was deleted. */
  path: string
  kind: 'added' | 'deleted' | 'modified' | 'renamed'
  before?: FileVersion
  after?: FileVersion
  /** Git compared no lines: the file is not text, or is too large. */
  binary: boolean
  added: number
  removed: number
}

export interface HunkLine {
  kind: 'same' | 'added' | 'removed'
  /** Without the `\n`. A `\r` stays. */
  text: string
  oldNumber?: number
  newNumber?: number
  /** It is the file's last line, and has no `\n`. */
  noNewline?: true
}

/** Each start is the number of the side's first line, or with a count of 0, of the line that would follow. */
export interface HunkRange {
  oldStart: number
  oldCount: number
  newStart: number
  newCount: number
}

export interface Hunk extends HunkRange {
  /** The function or section that it is in. */
  heading: string
  lines: HunkLine[]
}

export function isObjectId(id: string): boolean {
  return /^[0-9a-f]{40,64}$/.test(id)
}

const hunkHeader = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s

/** `patch` is one file's, from its first `@@` on. */
export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = []
  let lines: HunkLine[] = []
  let oldNumber = 0
  let newNumber = 0
  for (const line of patch.split('\n')) {
    const text = line.slice(1)
    const last = lines.at(-1)
    if (line[0] === ' ') lines.push({ kind: 'same', text, oldNumber: oldNumber++, newNumber: newNumber++ })
    else if (line[0] === '+') lines.push({ kind: 'added', text, newNumber: newNumber++ })
    else if (line[0] === '-') lines.push({ kind: 'removed', text, oldNumber: oldNumber++ })
    else if (line[0] === '\\' && last) last.noNewline = true
    else if (line[0] === '@') {
      const [, oldAt, oldLength = 1, newAt, newLength = 1, heading = ''] = hunkHeader.exec(line) ?? []
      const [oldCount, newCount] = [Number(oldLength), Number(newLength)]
      // Git numbers an empty side by the line before it.
      oldNumber = Number(oldAt) + (oldCount === 0 ? 1 : 0)
      newNumber = Number(newAt) + (newCount === 0 ? 1 : 0)
      lines = []
      hunks.push({ oldStart: oldNumber, oldCount, newStart: newNumber, newCount, heading, lines })
    }
  }
  return hunks
}

/** As a file tree has them: in each folder its subfolders first, and then its files. */
export function treeOrder(a: string, b: string): number {
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  const byKind = Number(b.includes('/', at)) - Number(a.includes('/', at))
  return byKind || (a < b ? -1 : a > b ? 1 : 0)
}
