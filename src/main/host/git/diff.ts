/** Compares with git's plumbing, which heeds no taste in diffs, runs no diff program and never refreshes the index. */
import { type FileChange, type FileVersion, type Hunk, parseHunks } from '../../../shared/git'
import { Slices } from '../slices'
import { toText } from './bytes'
import { type GitPlace, runGit } from './run'

export interface FilePatch {
  change: FileChange
  /** From the first `@@` on. Empty if no lines were compared. */
  patch: Buffer
}

/** A larger file is not compared line by line. */
export const largestTextBytes = 8 * 1024 * 1024

const settings = ['core.quotePath=true', 'diff.suppressBlankEmpty=false', `core.bigFileThreshold=${largestTextBytes}`]
const format = ['--raw', '-z', '--patch', '--full-index', '--no-abbrev', '--find-renames', '--submodule=short']

export function diffTrees(place: GitPlace, before: string, after: string): Promise<FilePatch[]> {
  return runDiff(place, 'diff-tree', ['-r', before, after])
}

export async function runDiff(
  place: GitPlace,
  command: 'diff-tree' | 'diff-index',
  args: string[],
): Promise<FilePatch[]> {
  const all = [...settings.flatMap((one) => ['-c', one]), command, ...format, '--no-ext-diff', '--no-textconv', ...args]
  return parseDiff((await runGit(place, [...all, '--'])).stdout)
}

export function hunksOf({ patch }: FilePatch): Hunk[] {
  return parseHunks(toText(patch))
}

/** The records name every file that may differ. Those that do have a patch too, and a change of type has two. */
async function parseDiff(output: Buffer): Promise<FilePatch[]> {
  const recordsEnd = output.indexOf('\0\0')
  if (recordsEnd < 0) return []
  const records = parseRecords(toText(output.subarray(0, recordsEnd)).split('\0'))
  const files = new Map<string, FilePatch>()
  const slices = new Slices()
  for (const section of sections(output.subarray(recordsEnd + 2))) {
    const hunksAt = section.indexOf('\n@@ ') + 1 || section.length
    const header = section.toString('latin1', 0, hunksAt)
    const change = records.get(pathIn(header))
    if (!change) continue
    const patch = section.subarray(hunksAt)
    const id = /^index \w+\.\.(\w+)/m.exec(header)?.[1] ?? change.before?.id
    if (change.after && id) change.after.id = id
    change.binary ||= /^Binary files /m.test(header)
    countLines(patch, change)
    const earlier = files.get(change.path)?.patch
    files.set(change.path, { change, patch: earlier ? Buffer.concat([earlier, patch]) : patch })
    if (slices.isOver) await slices.next()
  }
  return [...files.values()]
}

function parseRecords(fields: string[]): Map<string, FileChange> {
  const changes = new Map<string, FileChange>()
  for (let at = 0; at < fields.length;) {
    const [oldMode, newMode, oldId, newId, letter = ''] = (fields[at++] ?? '').slice(1).split(' ')
    const oldPath = fields[at++] ?? ''
    const path = letter.startsWith('R') ? (fields[at++] ?? '') : oldPath
    const [before, after] = [version(oldPath, oldMode, oldId), version(path, newMode, newId)]
    const kind = !before ? 'added' : !after ? 'deleted' : path === oldPath ? 'modified' : 'renamed'
    changes.set(path, { path, kind, before, after, binary: false, added: 0, removed: 0 })
  }
  return changes
}

function version(path: string, mode = '', id = ''): FileVersion | undefined {
  return Number(mode) ? { path, mode, id } : undefined
}

/** Each line of a file has a mark before it, so none can pass for a header. */
function* sections(patches: Buffer): Generator<Buffer> {
  for (let start = 0; start < patches.length;) {
    const end = patches.indexOf('\ndiff --git ', start) + 1 || patches.length
    yield patches.subarray(start, end)
    start = end
  }
}

function pathIn(header: string): string {
  const renamed = /^rename to (.*)/m.exec(header)?.[1]
  if (renamed) return unquote(renamed)
  // The two names differ only in `a/` and `b/`, so the space between them is in the middle.
  const names = header.slice('diff --git '.length, header.indexOf('\n'))
  return unquote(names.slice((names.length + 1) / 2)).slice('b/'.length)
}

const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

function unquote(name: string): string {
  if (!name.startsWith('"')) return name
  const bytes = name
    .slice(1, -1)
    .replaceAll(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
    )
  return toText(Buffer.from(bytes, 'latin1'))
}

const [newline, plus, minus] = [0x0a, 0x2b, 0x2d]

function countLines(patch: Buffer, counts: Pick<FileChange, 'added' | 'removed'>): void {
  for (let at = patch.indexOf(newline); at >= 0; at = patch.indexOf(newline, at + 1)) {
    if (patch[at + 1] === plus) counts.added++
    else if (patch[at + 1] === minus) counts.removed++
  }
}
