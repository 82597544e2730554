/** An agent that Rejoin knows only through ACP, from its preset to a restart. */
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'

test.use({ sandboxOptions: { agents: false } })

test('a preset, its options, a permission in the smallest window, and a restart', async ({ box, launch }) => {
  symlinkSync(join(import.meta.dirname, 'support/plain-adapter.ts'), join(box.bin, 'qwen'))
  let app = await launch()
  let chat = chatIn(app)
  const { page } = app

  await test.step('an agent that is not installed is offered only where one is added', async () => {
    await expect(page.getByRole('listitem', { name: 'Codex' })).toBeVisible()
    await expect(page.getByText(/OpenCode|Gemini|Copilot/)).toHaveCount(0)
    await chat.button('Add another agent').click()
    await chat.button('Add an agent').click()
    await page.getByRole('combobox', { name: 'Preset' }).selectOption('gemini')
    await expect(page.getByRole('listitem', { name: 'Gemini CLI' })).toContainText('Not found')
  })

  await test.step('a preset takes the installed program, and npx only without one', async () => {
    for (const [preset, command] of Object.entries({ pi: 'npx', qwen: 'qwen' })) {
      await page.getByRole('combobox', { name: 'Preset' }).selectOption(preset)
      await expect(page.getByRole('textbox', { name: 'Command' })).toHaveValue(command)
    }
    await chat.button('Save').click()
    await expect(page.getByRole('dialog').getByRole('listitem', { name: 'Qwen Code' })).toContainText('Ready')
    await page.keyboard.press('Escape')
  })

  await test.step('each option shows once, by its name', async () => {
    await chat.prepare('qwen', box.project)
    await chat.button('Trust this folder').click()
    await chat.option('Model').selectOption('large')
    await expect(chat.option('Model')).toHaveValue('large')
    await expect(chat.option('Allow All').locator('button')).toHaveText('Allow All: Off')
    await expect(chat.option('Thinking')).toBeVisible()
    await expect(chat.option('Mode')).toHaveCount(0)
  })

  await test.step('a permission shows its diff once, and cannot be given while that is out of sight', async () => {
    await chat.send('edit')
    await expect(chat.request).toContainText('final wording')
    await expect(chat.request).not.toContainText('@@')
    await page.setViewportSize({ width: 640, height: 420 })
    const [yes, details] = [chat.button('Yes'), chat.request.getByText('notes.txt')]
    for (const text of ['one', 'two', 'three', 'four', 'five', 'six']) await chat.send(text)
    await expect(chat.queue).toHaveCount(6)
    await expect(details).toBeInViewport({ ratio: 1 })
    // A long draft leaves less room than the card needs.
    await chat.message.fill('line\n'.repeat(9))
    await yes.evaluate((button) => button.scrollIntoView({ block: 'start' }))
    await expect(details).not.toBeInViewport()
    await expect(chat.request.getByRole('button', { name: /^No/ })).toBeEnabled()
    await expect(yes).toBeDisabled()
    await page.keyboard.press('ControlOrMeta+Shift+Y')
    await expect(details).toBeInViewport()
    await yes.click()
    await page.setViewportSize({ width: 1200, height: 800 })
    await chat.finished('The large model heard: six')
  })

  await test.step('after a restart it is listed, asks calmly to connect, and offers only what it can do', async () => {
    app = await launch()
    chat = chatIn(app)
    await expect(chat.listed('edit')).toBeVisible()
    await expect(app.page.getByText('Connect to see this session’s history')).toBeVisible()
    await expect(app.page.getByRole('main').getByRole('alert')).toHaveCount(0)
    const { agents } = (await app.call('agents.list')).value
    expect(agents.at(-1).lacks).toEqual(['rename', 'fork', 'forkAtPrompt', 'resumeCommand'])
    await chat.button('Connect').first().click()
    await chat.finished('Earlier: six')
  })
})
