/** A task by keyboard alone, in the smallest window. */
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { createRepository } from './support/project-repository.ts'

test.use({ sandboxOptions: { asking: true } })

const heightOf = async (locator: Locator) => (await locator.boundingBox())?.height ?? 0

test('the focus outlives what had it', async ({ model, box, launch }) => {
  const { root } = createRepository(box, { 'cart.js': 'total\n' }, join(box.home, 'shop'))
  model.add({ when: 'Tidy up', steps: [{ shell: 'echo tidy | tee new.js > cart.js' }, { text: 'Tidied.' }] })
  const app = await launch()
  const chat = chatIn(app)
  const { page } = chat
  await chat.prepare('claude', root)
  await chat.button('Trust this folder').press('Enter')
  await expect(chat.message).toBeFocused()

  await chat.send('Tidy up')
  await chat.answer('Yes')
  await chat.finished('Tidied.')
  await app.command('showChanges')
  await chat.button('Revert new.js').press('Enter')
  await expect(page.getByRole('group', { name: 'Diff' })).toBeFocused()

  await test.step('another tab hides it', async () => {
    await app.command('showTranscript')
    await expect(chat.transcript).toBeFocused()
  })

  await test.step('what opened a dialog is gone once it closes', async () => {
    await chat.button('Undo turn').press('Enter')
    await chat.button('Restore files').press('Enter')
    await expect(page.getByRole('dialog')).toBeHidden()
    await expect(chat.transcript).toBeFocused()
  })

  await test.step('a click on nothing is left alone', async () => {
    await chat.button('Undo restore').last().focus()
    await page.getByRole('heading', { level: 1 }).click()
    await app.command('showContext')
    await expect(chat.transcript).toBeHidden()
    await expect(page.locator(':focus')).toHaveCount(0)
  })
})

test('the smallest window has room for a diff, its comment and the title', async ({ box, launch }) => {
  createRepository(box, { 'cart.js': 'total\n' }).write({ 'cart.js': 'sum\n' })
  const app = await launch()
  const chat = chatIn(app)
  const { page } = chat
  await page.setViewportSize({ width: 640, height: 394 })
  await chat.prepare('claude', box.project)
  await chat.exchange('Fix the total')
  const title = page.getByRole('heading', { level: 1 })
  expect(await title.evaluate((heading) => heading.scrollWidth - heading.clientWidth)).toBe(0)

  await app.command('showChanges')
  const diff = page.getByRole('group', { name: 'Diff' })
  await expect(diff).toContainText('sum')
  await diff.press('ArrowDown')
  await diff.press('ArrowDown')
  await diff.press('c')
  await page.keyboard.type('Why?')
  await expect(diff.getByRole('textbox')).toBeInViewport({ ratio: 0.9 })
  expect(await heightOf(diff)).toBeGreaterThan(90)

  await chat.button('Disconnect').click()
  await expect(chat.button('Connect')).toBeInViewport({ ratio: 0.9 })
})

test('a request that had no room when it came can be allowed', async ({ model, box, launch }) => {
  const shell = `echo ${'a long command, '.repeat(4)}> built`
  model.add({ when: 'Build', steps: [{ shell, approval: true }, { text: 'Built.' }] })
  const chat = chatIn(await launch())
  await chat.page.setViewportSize({ width: 640, height: 394 })
  await chat.prepare('codex', box.project)
  await chat.exchange('Hello')
  await chat.send('Build')
  await expect(chat.button('Yes, proceed')).toBeEnabled()
})

test('a form in Settings takes the focus and gives it back', async ({ launch }) => {
  const app = await launch()
  const { page, button } = chatIn(app)
  await page.getByRole('main').waitFor()
  await app.command('settings')
  await button('Agents').press('Enter')
  await button('Add an agent').press('Enter')
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused()
  await button('Cancel').press('Enter')
  await expect(button('Add an agent')).toBeFocused()
})
