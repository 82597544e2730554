/**
 * Changes values in another program's JSON settings. All else stays as it is: comments, order, the byte order mark, line
 * ends, the file's mode, and a link that leads to it. A file that cannot be understood is left alone.
 */
import { randomUUID } from 'node:crypto'
import { access, chmod, constants, mkdir, readFile, readlink, realpath, stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse, type ParseError } from 'jsonc-parser'
import { Failure, messageOf } from '../../shared/problem'
import { editJson } from './edit-json'
import { type Entries, isEntries } from './json-tree'
import { replaceFile } from './replace-file'

export async function changeJsonFile(path: string, change: (content: Entries) => Entries): Promise<void> {
  try {
    const target = await targetOf(path)
    const before = await read(target)
    const [, mark = '', typed = ''] = /^(\uFEFF?)(.*)$/s.exec(before ?? '') ?? []
    const text = typed.trim() ? typed : '{}\n'
    const parsed = parseSettings(text)
    if ('line' in parsed) throw new Failure({ key: 'expiry.file.syntax', values: { path, line: String(parsed.line) } })
    const changed = change(parsed.content)
    if (isDeepStrictEqual(changed, parsed.content)) return

    if (before === undefined) await mkdir(dirname(target), { recursive: true })
    // Replacing a file needs only the right to write to its folder.
    else await access(target, constants.W_OK)
    const temporary = `${target}.${randomUUID()}.tmp`
    await replaceFile(target, mark + editJson(text, parsed.content, changed, []), {
      temporary,
      async beforeReplacing() {
        if (before !== undefined) await chmod(temporary, (await stat(target)).mode)
        if ((await read(target)) !== before) throw new Failure({ key: 'expiry.file.busy', values: { path } })
      },
    })
  } catch (error) {
    if (error instanceof Failure) throw error
    throw new Failure({ key: 'expiry.file.unchanged', values: { path }, detail: messageOf(error) }, { cause: error })
  }
}

/** Takes comments and trailing commas. Of a text that is no object, it gives the line of the first mistake. */
function parseSettings(text: string): { content: Entries } | { line: number } {
  const errors: ParseError[] = []
  const content: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors.length === 0 && (content === undefined || isEntries(content))) return { content: content ?? {} }
  return { line: text.slice(0, errors[0]?.offset ?? 0).split(/\r\n|[\r\n]/).length }
}

/** Follows links, also one to a file that is not there yet. */
async function targetOf(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch (error) {
    if (!isAbsent(error)) throw error
    const link = await readlink(path).catch(() => undefined)
    return link === undefined ? path : targetOf(resolve(await realpath(dirname(path)), link))
  }
}

async function read(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path))
  } catch (error) {
    if (isAbsent(error)) return undefined
    throw error
  }
}

function isAbsent(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ENOENT'
}
