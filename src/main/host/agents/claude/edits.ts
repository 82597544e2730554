/** What Claude Code's file tools change: as a call proposes it, and as its result records it. */
import { structuredPatch } from 'diff'
import type { FileDiff } from '../../../../shared/items'
import { type Fields, fields, parseFields, records, string, strings } from '../logs/json'
import { hunkOf } from '../logs/patch'

/** Bounds the time that a diff takes. */
const maxEditLength = 600
const tabbed = /^\t/m

export function proposedDiffs(path: string, changes: Fields[]): FileDiff[] {
  return changes.map((change) => ({
    path,
    oldText: string(change.old_string) || null,
    newText: string(change.new_string) ?? '',
  }))
}

/** A diff for each stretch of the file that changed. Undefined where the call's own diffs say it as well. */
export function recordedDiffs(result: Fields): FileDiff[] | undefined {
  if (typeof result.notebook_path === 'string') return cellDiffs(result.notebook_path, result)
  const path = string(result.filePath)
  if (path === undefined || result.type === 'create' || result.oldString === '') return undefined
  const hunks = hunksOf(result)
  if (hunks?.length) return hunks.map((lines) => hunkOf(path, withLineFeeds(lines.map((line) => `${line}\n`).join(''))))
  if (result.type !== 'update') return undefined
  // The file was no new one, though what it held may be unknown.
  const [oldText, newText] = [string(result.originalFile), string(result.content)]
  return oldText === undefined || newText === undefined || oldText === newText ? [] : [{ path, oldText, newText }]
}

/** The logged patch has spaces for leading tabs, so it is made again where the texts are known. */
function hunksOf(result: Fields): string[][] | undefined {
  const before = string(result.originalFile)
  const after = string(result.content) ?? edited(result)
  if (before !== undefined && after !== undefined && (tabbed.test(before) || tabbed.test(after))) {
    const patch = structuredPatch('', '', before, withLineFeeds(after), '', '', { context: 3, maxEditLength })
    if (patch) return patch.hunks.map(({ lines }) => lines)
  }
  const hasTabs = strings([result.oldString, result.newString]).some((text) => tabbed.test(text))
  if (hasTabs && result.replaceAll !== true && result.userModified !== true) return undefined
  return records(result.structuredPatch).map(({ lines }) => strings(lines))
}

function edited({ originalFile: file, oldString: from, newString: to, replaceAll }: Fields): string | undefined {
  if (typeof file !== 'string' || typeof from !== 'string' || typeof to !== 'string') return undefined
  // Deleting the end of a line takes its line break too.
  const cut = to === '' && !from.endsWith('\n') && file.includes(`${from}\n`) ? `${from}\n` : from
  if (!file.includes(cut)) return undefined
  return replaceAll === true ? file.replaceAll(cut, () => to) : file.replace(cut, () => to)
}

/** The log has a file's old text with LF, whatever it had. A CRLF file that stays so would look changed in every line. */
function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n')
}

/** A notebook's edit is that of its cell's source. Older versions record only the whole notebook as it was. */
function cellDiffs(path: string, result: Fields): FileDiff[] | undefined {
  if (result.error) return []
  const oldText = result.edit_mode === 'insert' ? '' : (string(result.old_source) ?? cellSource(result))
  const newText = result.edit_mode === 'delete' ? '' : (string(result.new_source) ?? '')
  return oldText === undefined ? undefined : [{ path, oldText, newText }]
}

function cellSource({ original_file: notebook, cell_id: id }: Fields): string | undefined {
  const cells = records(parseFields(string(notebook) ?? '')?.cells)
  const place = /^cell-(\d+)$/.exec(string(id) ?? '')?.[1]
  const { source } = fields(cells.find((cell) => id !== undefined && cell.id === id) ?? cells[Number(place)])
  return Array.isArray(source) ? strings(source).join('') : string(source)
}
