/** Opens an editor or a terminal in a folder. The folder is one argument or the current folder, and no shell reads it. */
import { Failure } from '../../shared/problem'
import { splitWords } from '../../shared/words'
import { resolveCommand } from '../commands'
import type { Environment } from '../host/environment'
import { startApart } from './start-apart'

/** Tried when Settings names none. */
const editors = ['code', 'cursor', 'zed', 'subl', 'codium']

/** Each starts its shell in the folder that it is started in. */
const terminals: Partial<Record<NodeJS.Platform, string[][]>> & { linux: string[][] } = {
  linux: [
    ['xdg-terminal-exec'],
    ['x-terminal-emulator'],
    ['gnome-terminal'],
    ['konsole'],
    ['xfce4-terminal'],
    ['kitty'],
    ['alacritty'],
    ['foot'],
    ['xterm'],
  ],
  darwin: [['open', '-a', 'Terminal', '.']],
  win32: [['wt', '-d', '.'], ['conhost']],
}

export async function openEditorIn(folder: string, editor: string, env: Environment): Promise<void> {
  const [command, ...words] = editor.trim()
    ? splitWords(editor)
    : ((await firstFound(
        editors.map((name) => [name]),
        env,
      )) ?? [])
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

export async function openTerminalIn(folder: string, env: Environment, platform = process.platform): Promise<void> {
  const chosen = env.TERMINAL?.trim() ? [splitWords(env.TERMINAL)] : []
  const [command, ...args] = (await firstFound([...chosen, ...(terminals[platform] ?? terminals.linux)], env)) ?? []
  if (!command) throw new Failure({ key: 'desktop.file.chooseTerminal' })
  await startApart(command, args, { cwd: folder, env: { ...env, PWD: folder } }, 'desktop.file.noTerminal')
}

async function firstFound(commands: string[][], env: Environment): Promise<string[] | undefined> {
  for (const words of commands) if (words[0] && (await resolveCommand(words[0], env))) return words
  return undefined
}
