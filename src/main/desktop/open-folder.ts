/** Opens an editor or a terminal in a folder. The folder is one argument or the current folder, and no shell reads it. */
import { basename } from 'node:path'
import { Failure } from '../../shared/problem'
import { splitWords } from '../../shared/words'
import { resolveCommand, windowsProgram } from '../commands'
import type { Environment } from '../host/environment'
import { startApart } from './start-apart'

/** Tried when Settings names none. */
const editors = ['code', 'cursor', 'zed', 'subl', 'codium']

/** Each starts its shell in the folder that it is started in. On Linux, the last word comes before a command to run. */
const linuxTerminals = {
  'xdg-terminal-exec': '--',
  'x-terminal-emulator': '-e',
  'gnome-terminal': '--',
  konsole: '-e',
  'xfce4-terminal': '-x',
  kitty: '--',
  alacritty: '-e',
  foot: '--',
  xterm: '-e',
}
const otherTerminals: Partial<Record<NodeJS.Platform, string[][]>> = {
  darwin: [['open', '-a', 'Terminal', '.']],
  // Only `start` gives a console that reads the keyboard. It takes its first argument for a title.
  win32: [
    ['wt', '-d', '.'],
    ['cmd', '/d', '/c', 'start', '', windowsProgram('powershell')],
  ],
}

export async function editorOrUsual(editor: string, env: Environment): Promise<string[]> {
  return editor.trim()
    ? splitWords(editor)
    : ((await firstFound(
        editors.map((name) => [name]),
        env,
      )) ?? [])
}

export async function openEditorIn(folder: string, editor: string, env: Environment): Promise<void> {
  const [command, ...words] = await editorOrUsual(editor, env)
  if (!command) throw new Failure({ key: 'desktop.file.chooseEditor', remedies: ['settings'] })
  await startApart(command, folderArguments(words, folder), { env }, 'desktop.file.noEditor')
}

/** The editor's arguments without those that ask for a line. */
export function folderArguments(words: string[], folder: string): string[] {
  const asksForLine = (word: string, index: number) =>
    !word.includes('{file}') && (word.includes('{line}') || (word.startsWith('-') && words[index + 1] === '{line}'))
  const kept = words.filter((word, index) => !asksForLine(word, index))
  const template = kept.some((word) => word.includes('{file}')) ? kept : [...kept, '{file}']
  return template.map((word) => word.replaceAll(/:?\{line\}/g, '').replaceAll('{file}', () => folder))
}

export async function openTerminalIn(folder: string, env: Environment): Promise<void> {
  const [command, ...args] = await terminalWords(env)
  await startApart(command, args, { cwd: folder, env: { ...env, PWD: folder } }, 'desktop.file.noTerminal')
}

/** False where the terminal would read the words as a script. */
export async function runInTerminal(words: string[], env: Environment): Promise<boolean> {
  if (otherTerminals[process.platform]) return false
  const [command, ...args] = await terminalWords(env)
  const before: string = Reflect.get(linuxTerminals, basename(command)) ?? '-e'
  await startApart(command, [...args, before, ...words], { env }, 'desktop.file.noTerminal')
  return true
}

async function terminalWords(env: Environment): Promise<[string, ...string[]]> {
  const usual = otherTerminals[process.platform] ?? Object.keys(linuxTerminals).map((name) => [name])
  const [command, ...args] = (await firstFound([splitWords(env.TERMINAL ?? ''), ...usual], env)) ?? []
  if (!command) throw new Failure({ key: 'desktop.file.chooseTerminal' })
  return [command, ...args]
}

async function firstFound(commands: string[][], env: Environment): Promise<string[] | undefined> {
  for (const words of commands) if (words[0] && (await resolveCommand(words[0], env))) return words
  return undefined
}
