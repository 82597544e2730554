/** What the window asks of the operating system. */
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, clipboard, dialog, Menu, shell } from 'electron'
import type { CallName, Handlers } from '../../shared/ipc'
import { webUrl } from '../../shared/links'
import { Failure, messageOf } from '../../shared/problem'
import { type Place, sessionKey, thisMachine } from '../../shared/session'
import { shellCommand } from '../host'
import type { Desktop } from './desktop'
import { fileName, menuLabel, plainLine } from './labels'
import { farCommandWords, farEditorWords, farPath, farShellCommand } from './open-afar'
import { existingPath, openInEditor } from './open-file'
import { editorOrUsual, openEditorIn, openTerminalIn, runInTerminal } from './open-folder'
import type { OtherMachines } from './other-machines'
import { startApart } from './start-apart'

type SystemCall = Extract<CallName, `system.${string}`> | 'session.export'

export function systemHandlers(desktop: Desktop, others: OtherMachines): Handlers<SystemCall> {
  const { data, preferences, window, machines, environment } = desktop

  async function openAfar({ machine: name, cwd }: Place, path: string, line?: number): Promise<void> {
    const { machine, state } = others.hostOf(name)
    const there = farPath(path, cwd, state.kind === 'online' ? state.home : '~')
    const [editor = ''] = await editorOrUsual(data.settings.value.editor, await environment)
    const words = farEditorWords(editor, machine, there, line)
    if (!words)
      throw new Failure({
        key: 'machines.noFarEditor',
        values: { machine: name },
        detail: there,
        remedies: ['settings'],
      })
    await startApart(editor, words, { env: await environment }, 'desktop.file.noEditor')
  }

  return {
    'system.copy': (text) => clipboard.writeText(text),

    'system.openLink': async (link) => {
      const url = webUrl(link)
      if (!url) throw new Failure({ key: 'desktop.link.refused', detail: plainLine(link, 200) })
      await shell.openExternal(url)
    },

    'system.openPath': async ({ machine, path, cwd, line = 1, reveal }) => {
      if (machine !== thisMachine) return openAfar({ machine, cwd }, path, line)
      const file = await existingPath(path, cwd)
      const editor = data.settings.value.editor.trim()
      if (reveal || !editor) shell.showItemInFolder(file)
      else await openInEditor(editor, file, line, await environment)
    },

    'system.openEditor': async ({ machine, cwd }) => {
      if (machine !== thisMachine) return openAfar({ machine, cwd }, cwd)
      await openEditorIn(await existingPath(cwd, cwd), data.settings.value.editor, await environment)
    },

    'system.openTerminal': async ({ machine, cwd }) => {
      if (machine === thisMachine) return openTerminalIn(await existingPath(cwd, cwd), await environment)
      const words = farCommandWords(others.hostOf(machine).machine, farShellCommand(cwd))
      if (await runInTerminal(words, await environment)) return
      throw new Failure({ key: 'machines.runByHand', values: { machine }, detail: shellCommand(words) })
    },

    'system.pickFolder': async ({ start }) => {
      const { filePaths } = await dialog.showOpenDialog(await window.created, {
        defaultPath: start,
        properties: ['openDirectory', 'createDirectory'],
      })
      return filePaths[0]
    },

    'system.contextMenu': async (entries) => {
      const { promise, resolve } = Promise.withResolvers<string | undefined>()
      const items = entries.map((entry) =>
        entry
          ? {
              label: menuLabel(plainLine(entry.label, 80)),
              enabled: entry.enabled ?? true,
              click: () => resolve(entry.id),
            }
          : { type: 'separator' as const },
      )
      // A menu reports that it closed before it reports the click.
      const callback = () => setTimeout(resolve, 100)
      Menu.buildFromTemplate(items).popup({ window: await window.created, callback })
      return promise
    },

    'session.export': async (ref) => {
      const name = fileName(machines.sessions.get(sessionKey(ref))?.title ?? '') || fileName(ref.sessionId)
      const { canceled, filePath } = await dialog.showSaveDialog(await window.created, {
        defaultPath: join(app.getPath('downloads'), `${name}.md`),
        filters: [{ name: 'Markdown', extensions: ['md'] }],
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      })
      if (canceled) return undefined
      const markdown = await machines.call('session.markdown', { ...ref, language: preferences.language })
      await writeFile(filePath, markdown).catch((error: unknown) => {
        throw new Failure({ key: 'desktop.file.notExported', values: { path: filePath }, detail: messageOf(error) })
      })
      return filePath
    },
  }
}
