/**
 * Paths come from agents, so a file is never handed to the system to open, which could run it.
 * It goes to the editor that the user named, as one absolute argument.
 */
import { once } from 'node:events'
import { access } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { Failure, messageOf } from '../../shared/problem'
import { splitWords } from '../../shared/words'
import { requireCommand } from '../commands'
import type { Environment } from '../host/environment'
import { expandHome } from '../paths'

export async function existingPath(path: string, cwd: string): Promise<string> {
  const absolute = resolve(cwd, expandHome(path, homedir()))
  const missing = new Failure({ key: 'desktop.file.missing', values: { path: absolute } })
  // Merely looking at a share would send the user's Windows login to the machine that it names.
  if (absolute.startsWith('\\\\') && !absolute.startsWith(resolve(cwd, '\\'))) throw missing
  await access(absolute).catch(() => Promise.reject(missing))
  return absolute
}

/** `{file}` and `{line}` in the editor's arguments are filled in. Without `{file}`, the path comes last. */
export async function openInEditor(editor: string, path: string, line: number, env: Environment): Promise<void> {
  const [command = '', ...words] = splitWords(editor)
  const template = words.some((word) => word.includes('{file}')) ? words : [...words, '{file}']
  const args = template.map((word) => word.replaceAll('{line}', String(line)).replaceAll('{file}', () => path))
  const { spawn } = await import('cross-spawn')
  try {
    const child = spawn(await requireCommand(command, env), args, {
      cwd: homedir(),
      env,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    })
    await once(child, 'spawn')
    child.on('error', () => {}).unref()
  } catch (error) {
    const detail = messageOf(error)
    throw new Failure({ key: 'desktop.file.noEditor', values: { command }, detail, remedies: ['settings'] })
  }
}
