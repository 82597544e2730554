/** The app under a test driver, with the steps that several scenarios take. */
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dataFolderOf, launchApp, type LaunchOptions } from '../../e2e/support/launch.ts'
import { untilQuiet } from './processes.ts'
import { see, type Sight, timeToSee, transcript } from './screen.ts'

/** A large compressed store has to be decoded in full. */
const searchTimeoutMs = 20 * 60_000
/** Nobody has typed or pasted a word sooner after opening a dialog. */
const beforeTypingMs = 200

export interface Shown {
  title: string
  /** Some words at the very end of the session. */
  lastText: string
}

/** So that the next launch does not open the session that the last one left in view. */
export function forgetSelection(box): void {
  rmSync(join(dataFolderOf(box), 'window.json'), { force: true })
}

export type Window = Awaited<ReturnType<typeof openWindow>>

/** Gives the app once it has finished starting. */
export async function openWindow(box, options?: LaunchOptions) {
  forgetSelection(box)
  const app = await launchApp(box, options)
  const { page } = app
  const { pid } = app.electron.process()
  page.setDefaultTimeout(120_000)
  await see(page, { selector: '[role=treeitem]' })
  await untilQuiet(pid)
  const time = (sight: Sight, action: () => unknown) => timeToSee(page, sight, action)

  return {
    ...app,
    pid,
    time,

    /** From the click in the list to the session's last words. */
    async open({ title, lastText }: Shown): Promise<number> {
      await page.getByLabel('Filter sessions').fill(title)
      const row = page.getByRole('treeitem').filter({ hasText: title }).first()
      await row.waitFor()
      const ms = await time({ selector: transcript, text: lastText }, () => row.click())
      await page.getByLabel('Filter sessions').fill('')
      return ms
    },

    /** From the last key to the first results, and to all of them. */
    async search(text: string) {
      await app.command('search')
      const field = page.getByRole('combobox', { name: 'Search all sessions' })
      await field.waitFor()
      await sleep(beforeTypingMs)
      const first = see(page, { selector: '[role=option]' }, searchTimeoutMs).then(() => Date.now())
      const status = 'dialog [role=status][aria-busy=false]'
      const ms = await timeToSee(page, { selector: status, text: 'session' }, () => field.fill(text), searchTimeoutMs)
      const firstMs = ms - Math.max(0, Date.now() - (await first))
      const count = Number((await page.locator(status).textContent()).replaceAll(/\D/g, ''))
      // The dialog would run this search again when it next opens.
      await field.fill('')
      await page.keyboard.press('Escape')
      return { ms, firstMs, count }
    },

    /** From Enter to these words of the reply. */
    async send(prompt: string, reply: string): Promise<number> {
      const field = page.getByRole('textbox', { name: 'Message' })
      await field.fill(prompt)
      return time({ selector: transcript, text: reply }, () => field.press('Enter'))
    },

    turnEnd: () => page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'hidden' }),

    async [Symbol.asyncDispose]() {
      await app.close()
      assert.deepEqual(app.errors, [])
    },
  }
}
