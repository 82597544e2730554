/** Chatting in the window as a user does, with any agent. */
import { expect } from '@playwright/test'
import type { RunningApp } from './launch.ts'

export function chatIn(app: RunningApp) {
  const { page } = app
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const composer = page.getByRole('region', { name: 'Composer' })
  const chat = {
    page,
    button,
    composer,
    message: page.getByRole('textbox', { name: 'Message', exact: true }),
    transcript: page.getByRole('log', { name: 'Transcript' }),
    /** The open request: a permission or a question. */
    request: composer.getByRole('group', { name: / wants | has a question/ }),
    queue: page.getByRole('list', { name: 'Queue' }).getByRole('listitem'),
    /** One of the agent's options, or the agent or folder of a new session. */
    option: (name: string | RegExp) => page.getByRole('main').getByRole('combobox', { name, exact: true }),
    /** A session's line in the rail. */
    listed: (title: string) =>
      page.getByRole('navigation', { name: 'Sessions' }).getByRole('treeitem').filter({ hasText: title }),

    /** Opens the new-session screen with this agent and folder. */
    async prepare(agent: string, folder: string) {
      await page.getByRole('navigation', { name: 'Sessions' }).waitFor()
      await page.keyboard.press('ControlOrMeta+N')
      await chat.option('Agent').selectOption(agent)
      await app.answer({ folder })
      await button('Choose a folder…').click()
      await expect(chat.option('Folder')).toHaveValue(folder)
    },
    async send(text: string) {
      await chat.message.fill(text)
      await chat.message.press('Enter')
    },
    /** Answers the question that has held the box's message back. */
    async trustAndSend() {
      await button('Trust this folder').click()
      await expect(button('Trust this folder')).toBeHidden()
      await button('Send').click()
    },
    /** Waits until the transcript has this text and the turn is over. */
    async finished(text: string) {
      await expect(chat.transcript).toContainText(text)
      await expect(button('Stop')).toBeHidden()
    },
    /** A whole turn with a prompt that matches no scene. */
    async exchange(text: string) {
      await chat.send(text)
      await chat.finished(`You said: ${text}`)
    },
    /** Stops the scene "Ramble" midway, and lets the session go. */
    async stopAndDisconnect() {
      await chat.send('Ramble')
      await expect(chat.transcript).toContainText('On and on')
      await button('Stop').click()
      await chat.finished('Stopped')
      await button('Disconnect').click()
      await expect(button('Connect')).toBeVisible()
    },
    async answer(option: string | RegExp) {
      await chat.request.getByRole('button', { name: option }).first().click()
    },
  }
  return chat
}
