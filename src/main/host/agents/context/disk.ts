/** Comparing an instruction file with what a log holds of it. The path comes from the log, so it may name anything. */
import { readFile, realpath, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import type { InstructionFile, Instructions } from '../../../../shared/inspector/facts'
import type { MessageKey } from '../../../../shared/locales'
import { known } from '../../../../shared/rows'
import { fields } from '../logs/json'

/** Four times the most that any of the agents reads of one file, where it has a limit. */
const maxFileBytes = 4 * 1024 * 1024

interface DiskFile {
  text: string
  target?: string
}

export async function readInstructionFile(path: string): Promise<DiskFile | 'missing' | 'unknown'> {
  if (!isAbsolute(path)) return 'unknown'
  try {
    const info = await stat(path)
    if (!info.isFile()) return 'missing'
    if (info.size > maxFileBytes) return 'unknown'
    const target = await realpath(path)
    return { text: await readFile(path, 'utf8'), target: target === path ? undefined : target }
  } catch (error) {
    const { code } = fields(error)
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'unknown'
  }
}

/** `matches` is left out when the log holds nothing to compare with. */
export async function observe(
  path: string,
  text?: string,
  matches?: (onDisk: string) => boolean,
): Promise<InstructionFile> {
  const file = await readInstructionFile(path)
  if (typeof file === 'string') return known({ path, text, disk: file })
  const disk = !matches ? 'unknown' : matches(file.text) ? 'unchanged' : 'changed'
  const truncated = disk === 'unchanged' && text !== undefined && isStartOf(text, file.text)
  return known({ path, target: file.target, text, disk, truncated: truncated || undefined })
}

/** Without what an editor may change on saving: a byte order mark, line endings, and blank space at either end. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').trim()
}

function isStartOf(text: string, whole: string): boolean {
  return plain(whole).length > plain(text).length && plain(whole).startsWith(plain(text))
}

export function unknown(key: MessageKey & `inspector.unknown.${string}`): Instructions {
  return { status: 'unknown', reason: { key } }
}
