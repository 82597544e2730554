/**
 * Paths come from agents, so a file is never handed to the system to open, which could run it.
 * It goes to the editor that the user named, as one absolute argument.
 */
import { access } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve, win32 } from 'node:path'
import { Failure } from '../../shared/problem'
import { splitWords } from '../../shared/words'
import type { Environment } from '../host/environment'
import { expandHome } from '../paths'
import { startApart } from './start-apart'

export async function existingPath(path: string, cwd: string): Promise<string> {
  const absolute = resolve(cwd, expandHome(path, homedir()))
  const missing = new Failure({ key: 'desktop.file.missing', values: { path: absolute } })
  // Merely looking at a share would send the user's Windows login to the machine that it names.
  if (absolute.startsWith('\\\\') && !absolute.startsWith(resolve(cwd, '\\'))) throw missing
  await access(absolute).catch(() => Promise.reject(missing))
  return absolute
}

/** How well-known editors are told of a line, by the name of their command. */
const atLine: [RegExp, string[]][] = [
  [/^(code|code-insiders|code-oss|codium|cursor|windsurf)$/, ['--goto', '{file}:{line}']],
  [/^(zed|zeditor|subl|sublime_text)$/, ['{file}:{line}']],
  [
    /^(idea|webstorm|pycharm|goland|clion|rider|phpstorm|rubymine|rustrover|kate|mate)(64)?$/,
    ['--line', '{line}', '{file}'],
  ],
  [/^(gvim|mvim|emacs|emacsclient|gedit)$/, ['+{line}', '{file}']],
]

export async function openInEditor(editor: string, path: string, line: number, env: Environment): Promise<void> {
  const [command = '', ...args] = editorWords(editor, path, line)
  await startApart(command, args, { env }, 'desktop.file.noEditor')
}

/** `{file}` and `{line}` are filled in. Without `{file}` the path comes last, with its line for an editor that is known. */
export function editorWords(editor: string, path: string, line: number): string[] {
  const [command = '', ...words] = splitWords(editor)
  const has = (place: string) => words.some((word) => word.includes(place))
  const name = win32.parse(command).name.toLowerCase()
  // The first line is also where a folder is opened.
  const known = line > 1 && !has('{line}') ? atLine.find(([names]) => names.test(name))?.[1] : undefined
  const template = has('{file}') ? words : [...words, ...(known ?? ['{file}'])]
  return [command, ...template.map((word) => word.replaceAll('{line}', String(line)).replaceAll('{file}', () => path))]
}
