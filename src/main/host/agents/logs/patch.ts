/** Unified diffs, and the language of `apply_patch`, which Codex and dsh share. */
import type { FileDiff } from '../../../../shared/items'

export interface PatchedFile {
  path: string
  movedTo?: string
  /** Under the file's new name. */
  diffs: FileDiff[]
}

/** A patch does not hold the text of a file that it deletes. */
export function parsePatch(patch: string): PatchedFile[] {
  const [body = ''] = patch.replaceAll('\r\n', '\n').split(/^\*\*\* End Patch/m)
  return body.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).flatMap((section): PatchedFile[] => {
    const [heading = '', action, name, newName] =
      /^(Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?\n?/.exec(section) ?? []
    if (name === undefined) return []
    const [path, movedTo, lines] = [name.trim(), newName?.trim(), section.slice(heading.length)]
    if (action === 'Add') return [{ path, diffs: [{ path, oldText: null, newText: sideOf(lines, '+') }] }]
    if (action === 'Delete') return [{ path, diffs: [{ path, oldText: '', newText: null }] }]
    return [{ path, movedTo, diffs: hunksOf(movedTo ?? path, lines) }]
  })
}

/** A file that was moved is named twice. */
export function editOf(files: readonly PatchedFile[]): { diffs: FileDiff[]; paths: string[] } {
  const paths = files.flatMap(({ path, movedTo }) => (movedTo === undefined ? path : [path, movedTo]))
  return { diffs: files.flatMap(({ diffs }) => diffs), paths: [...new Set(paths)] }
}

/** Each hunk is a fragment of the file. A patch's first hunk needs no `@@`, and a diff has its file names there. */
export function hunksOf(path: string, diff: string): FileDiff[] {
  const [beforeFirst = '', ...hunks] = diff.split(/^@@[^\n]*\n/m)
  const isHunk = hunks.length === 0 || (/^[+-]/m.test(beforeFirst) && !/^--- .*\n\+\+\+ /m.test(beforeFirst))
  // Several `@@` lines in a row only narrow down the place of one hunk.
  return (isHunk ? [beforeFirst, ...hunks] : hunks)
    .filter((hunk, index, all) => hunk !== '' || index === all.length - 1)
    .map((hunk) => hunkOf(path, hunk))
}

export function hunkOf(path: string, lines: string): FileDiff {
  const texts = { path, oldText: sideOf(lines, '-'), newText: sideOf(lines, '+') }
  return lines.includes('\n\\ ') ? { ...texts, endsFile: true } : texts
}

/** Models leave the space off a blank line of context. A line with a backslash says that the one before has no break. */
function sideOf(hunk: string, sign: '-' | '+'): string {
  const lines = hunk.split('\n')
  while (lines.at(-1) === '') lines.pop()
  const texts = lines.map((line, index) => {
    if (line !== '' && !line.startsWith(sign) && !line.startsWith(' ')) return ''
    return line.slice(1) + (lines[index + 1]?.startsWith('\\ ') ? '' : '\n')
  })
  return texts.join('')
}
