/** What the real adapters cannot show: a plainer agent, with rarer questions. */
import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf } from './support/launch.ts'

test('a plain agent: refused images, a crash before the first send, and every kind of request', async ({
  box,
  launch,
}) => {
  const args = [join(import.meta.dirname, 'support/curious-adapter.ts')]
  const customAgents = [{ id: 'curious', name: 'Curious', command: process.execPath, args }]
  box.write(relative(box.home, join(dataFolderOf(box), 'settings.json')), JSON.stringify({ customAgents }))
  const app = await launch()
  const chat = chatIn(app)
  const { page, transcript } = chat
  const problem = page.getByRole('main').getByRole('alert')
  await chat.prepare('curious', box.project)
  await chat.button('Trust this folder').click()
  await expect(problem).toBeHidden()

  await test.step('an image is refused', async () => {
    await chat.option('Mode').waitFor()
    await page.locator('input[type=file]').setInputFiles(box.write('picture.png', 'pixels'))
    await expect(problem).toContainText('Curious does not take images')
    await expectAccessible(page)
  })

  await test.step('the mode that the user picked outlives the session that it was picked in', async () => {
    await chat.option('Mode').selectOption('careful')
    await expect(chat.option('Mode')).toHaveValue('careful')
    process.kill(Number(readFileSync(join(box.home, 'curious.pid'), 'utf8')), 'SIGKILL')
    await expect(problem.getByRole('button', { name: 'Reconnect' })).toBeVisible()
    await chat.send('Ask away')
    await expect(transcript).toContainText('Mode: careful')
    await expect(chat.composer).toContainText('10% of quota left')
  })

  await test.step('a form is checked, and kept while the user looks elsewhere', async () => {
    await page.getByRole('spinbutton', { name: 'Count' }).fill('9')
    await page.getByRole('switch', { name: 'Loud' }).check()
    for (const name of ['red', 'blue']) await page.getByRole('checkbox', { name }).check()
    await page.getByRole('textbox', { name: 'Name' }).fill('Rose')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('spinbutton', { name: 'Count' })).toBeFocused()
    await page.keyboard.press('ControlOrMeta+N')
    await expect(chat.option('Agent')).toBeVisible()
    await page.keyboard.press('ControlOrMeta+J')
    await page.getByRole('spinbutton', { name: 'Count' }).fill('3')
    await page.keyboard.press('Enter')
    await expect(transcript).toContainText('"content":{"name":"Rose","count":3,"loud":true,"colours":["red","blue"]}')
  })

  await test.step('the link opens', async () => {
    await chat.button('Open in browser').click()
    await expect(transcript).toContainText('link: {"action":"accept"}')
    expect((await app.shown()).links).toEqual(['https://example.com/sign'])
  })

  await test.step('a double click answers one of two permissions', async () => {
    await expect(chat.request).toContainText(/1 more waiting.*run first\\u\{202e\}/s)
    await chat.request.getByRole('button', { name: 'Yes' }).dblclick({ delay: 50 })
    await expect(chat.request).toContainText('run second')
    await expect(chat.request.getByRole('button', { name: 'Yes' })).toBeEnabled()
    await expect(transcript).not.toContainText('second: {')
    await chat.button('Stop').click()
    await expect(transcript).toContainText('second: {"outcome":{"outcome":"cancelled"}}')
  })
})
