/** Starts the built app in a sandbox. Plain Node can import this, without Playwright's test runner. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { _electron } from '@playwright/test'
import { electronPath, rootFlags } from '../../bin/electron.js'
import type { Sandbox } from './sandbox.ts'

export const projectFolder = join(import.meta.dirname, '../..')
const nativeStubs = join(import.meta.dirname, 'native.cjs')

export interface LaunchOptions {
  /** What follows the program on the command line, such as a link. */
  args?: string[]
  /** Added to the sandbox's environment. Undefined removes a variable. */
  env?: Record<string, string | undefined>
  /** A packaged app, in place of Electron on the `out` folder. Its native dialogs are real. */
  executable?: string
}

export interface Answers {
  /** For the next folder picker. */
  folder?: string
  /** For the next save dialog. */
  file?: string
  /** The label to choose in the next context menu. */
  menu?: string
  /** The label to press in the next message box. */
  button?: string
}

export interface Shown {
  messages: string[]
  menus: string[][]
  links: string[]
  revealed: string[]
  notifications: { title: string; body: string }[]
  /** The tray menu as it is now. */
  tray: string[]
}

export function dataFolderOf(box: Pick<Sandbox, 'home'>): string {
  return join(box.home, process.platform === 'darwin' ? 'Library/Application Support' : '.config', 'Rejoin')
}

/** How to run the app with nothing of this machine's but its display. */
export function appCommand(box: Pick<Sandbox, 'env'>, { args = [], env, executable }: LaunchOptions = {}) {
  const { DISPLAY, XAUTHORITY } = process.env
  // With no SHELL the app asks no login shell, which would read this machine's /etc/profile.
  const variables = Object.entries({ ...box.env, SHELL: undefined, DISPLAY, XAUTHORITY, ...env })
  return {
    command: executable ?? electronPath(),
    args: [...rootFlags, ...(executable ? [] : [projectFolder]), ...args],
    env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)) as Record<string, string>,
  }
}

export type RunningApp = Awaited<ReturnType<typeof launchApp>>

export async function launchApp(box: Pick<Sandbox, 'env'>, options: LaunchOptions = {}) {
  const { command, args, env } = appCommand(box, options)
  const electron = await _electron.launch({
    executablePath: command,
    args: options.executable ? args : ['-r', nativeStubs, ...args],
    env,
    // Playwright would otherwise force the light theme.
    colorScheme: null,
  })
  const child = electron.process()
  const exited = once(child, 'exit')
  /** Uncaught errors of the page and of the main process. */
  const errors: string[] = []
  child.stderr?.on('data', (text) => /^Uncaught:/m.test(String(text)) && errors.push(String(text)))
  electron.context().on('weberror', (error) => errors.push(error.error().stack ?? error.error().message))
  const page = await electron.firstWindow()

  return {
    electron,
    page,
    errors,
    exited,
    /** Call it before the action that opens the dialog or menu. */
    answer: (answers: Answers) =>
      electron.evaluate((_, given) => void Object.assign(globalThis.native.answers, given), answers),
    shown: (): Promise<Shown> => electron.evaluate(() => globalThis.native.shown),
    clipboard: () => electron.evaluate(({ clipboard }) => clipboard.readText()),
    /** Chooses an entry of the menu bar by its command id. */
    command: (id: string) =>
      electron.evaluate(({ Menu }, chosen) => Menu.getApplicationMenu().getMenuItemById(chosen).click(), id),
    /** Calls the main process as the page would, and gives the `Outcome`. */
    call: (name: string, input?: unknown) => page.evaluate(([to, what]) => window.rejoin.call(to, what), [name, input]),
    /** Launches the app a second time, and waits until that launch has handed over and ended. */
    async launchAgain(...more: string[]) {
      const second = appCommand(box, { ...options, args: more })
      await once(spawn(second.command, second.args, { env: second.env, stdio: 'ignore' }), 'exit')
    },
    /** Quits in good order, without asking. */
    async close() {
      child.kill('SIGTERM')
      await exited
    },
    /** Ends the main process as a crash would. */
    async kill() {
      child.kill('SIGKILL')
      await exited
    },
  }
}
