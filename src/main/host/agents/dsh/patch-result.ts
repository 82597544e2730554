/**
 * What `apply_patch` changed. Its result lists the files that were done, and has excerpts of those that existed. There
 * a deleted file looks emptied, and so does the source of a move. So the patch itself tells what was done to each.
 */
import { posix } from 'node:path'
import type { FileDiff, ToolCall } from '../../../../shared/items'
import { type Fields, fields, parseFields, records, string } from '../logs/json'
import { editOf, type PatchedFile, parsePatch } from '../logs/patch'
import { textIn } from './content'

/** The call, and then the part that it applied if it stopped midway. Undefined for the result of any other tool. */
export function describePatchResult(
  result: Fields,
  findCall: () => Fields | undefined,
): Omit<ToolCall, 'id'>[] | undefined {
  const meta = fields(result.meta)
  const call = typeof meta.stopped === 'boolean' ? findCall() : undefined
  if (call?.name !== 'apply_patch') return undefined
  const files = parsePatch(string(parseFields(string(call.arguments) ?? '')?.input) ?? '')
  const output = textIn(fields(result.message).content)
  const done = Array.from(output.matchAll(/^[AMD] (.+)$/gm), ([, path = '']) => path)
  const applied = files.filter((file) => !meta.stopped || spellingOf(file.movedTo ?? file.path, done))
  const change = {
    status: 'completed',
    ...editOf(applied.map((file) => withExcerpts(file, records(meta.diffs)))),
  } as const
  if (!meta.stopped) return [change]
  const failure = { status: 'failed', ...editOf(files.filter((file) => !applied.includes(file))) } as const
  return applied.length > 0 ? [failure, { name: 'apply_patch', kind: 'edit', ...change, output: undefined }] : [failure]
}

function withExcerpts(file: PatchedFile, excerpts: Fields[]): PatchedFile {
  const spelling = spellingOf(
    file.path,
    excerpts.map(({ path }) => string(path) ?? ''),
  )
  if (file.movedTo !== undefined || spelling === undefined) return file
  const isDeleted = file.diffs[0]?.newText === null
  const diffs = excerpts.flatMap(({ path, oldText, newText }): FileDiff[] => {
    const texts = { oldText: string(oldText) ?? '', newText: isDeleted ? null : (string(newText) ?? '') }
    return path === spelling ? [{ path: file.path, ...texts }] : []
  })
  return { ...file, diffs }
}

/** dsh may give a path in full where the patch has it from the session's folder. The shortest is then the nearest. */
function spellingOf(path: string, spellings: string[]): string | undefined {
  const plain = (name: string) => posix.join('/', name.replaceAll('\\', '/'))
  return spellings.filter((name) => plain(name).endsWith(plain(path))).sort((a, b) => a.length - b.length)[0]
}
