/** Pointing at lines, and taking the work to another agent, with the real adapters. */
import { execSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'

test('comments go to one agent, and at its limit the work goes to another', async ({ model, box, launch }) => {
  model.add(
    { when: /^Check the cart/, steps: [{ text: 'The total is rounded twice.\n\nSee `src/cart.js:5` and cart.js:2.' }] },
    { when: 'Comment on', steps: [{ error: { status: 429, message: 'Slow down' } }] },
  )
  const cart = box.write('project/src/cart.js', 'export {}\n')
  // Codex has yet to be told of the folder, which has settings of its own.
  box.write('project/.codex/config.toml', '')
  const codexConfig = join(box.home, '.codex/config.toml')
  writeFileSync(codexConfig, readFileSync(codexConfig, 'utf8').replace('trust_level = "trusted"', ''))
  writeFileSync(join(box.bin, 'code'), '#!/bin/sh\necho "$@" > "$HOME/opened"', { mode: 0o755 })
  const lastRequest = () => JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body)
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1)

  let app = await launch()
  let chat = chatIn(app)
  await chat.prepare('claude', box.project)
  await chat.send('Check the cart')
  await chat.finished('rounded twice')

  await test.step('a line that a reply names opens there', async () => {
    await app.call('settings.save', { editor: 'code' })
    for (const [name, line] of Object.entries({ 'src/cart.js:5': 5, 'cart.js:2': 2 })) {
      await chat.button(name).click()
      await expect(() =>
        expect(readFileSync(join(box.home, 'opened'), 'utf8')).toBe(`--goto ${cart}:${line}\n`),
      ).toPass()
    }
  })

  await test.step('a comment on the reply and a mention of lines are one message', async () => {
    await chat.transcript.getByText('The total is rounded twice.').click({ clickCount: 3 })
    await chat.button('Comment').click()
    await expect(chat.page.getByRole('textbox', { name: 'Comment on the reply' })).toBeFocused()
    await chat.page.keyboard.type('Round it once\n')
    await chat.page.keyboard.type('Start at @cart.js:4-6')
    await chat.message.press('Tab')
    await expect(chat.message).toHaveValue('Start at @src/cart.js:4-6 ')
    await chat.message.press('Enter')
    await chat.finished('Slow down')
    const text = 'Start at @src/cart.js:4-6\n\nComment on your reply\n> The total is rounded twice.\n\nRound it once'
    expect(lastRequest()).toContain(inJson(text))
  })

  await test.step('the brief on screen is what the other agent gets, once the folder is trusted', async () => {
    await chat.button('Continue in…').click()
    const dialog = chat.page.getByRole('dialog')
    await dialog.getByRole('combobox', { name: 'Agent' }).selectOption('codex')
    await expect(chat.button('Trust this folder')).toBeVisible()
    await expect(chat.button('Continue in Codex')).toBeDisabled()
    await chat.button('Trust this folder').click()
    await expect(dialog).toContainText('Mode: Read-only')
    await expectAccessible(chat.page)
    const brief = await dialog.getByRole('region', { name: 'Brief' }).textContent()
    const [, command] = /`(.+)` prints the whole session/.exec(brief)
    expect([brief, execSync(command, { env: box.env }).toString()]).toEqual(
      Array(2).fill(expect.stringContaining('Round it once')),
    )
    await chat.button('Continue in Codex').click()
    await chat.finished('You said: Continue: Check the cart')
    expect(lastRequest()).toContain(inJson(brief))
    await expect(chat.option('Mode')).toHaveValue('read-only')
  })

  await test.step('after a restart each leads to the other, and @ finds a session', async () => {
    app = await launch()
    chat = chatIn(app)
    await expect(chat.page.getByRole('heading', { level: 1 })).toHaveText('Continue: Check the cart')
    await expect(chat.transcript).not.toContainText('The first request')
    await chat.transcript.getByRole('button', { name: 'Claude Code Check the cart' }).click()
    await expect(chat.button('Continue in…')).toBeVisible()
    await chat.message.pressSequentially('Review @continue-cart')
    await chat.message.press('Tab')
    await expect(chat.message).toHaveValue('Review @"Continue: Check the cart" ')
    await chat.message.press('Enter')
    await chat.finished('You said: Review')
    expect(lastRequest()).toContain('Agent: You said: Continue: Check the cart')
    await chat.composer.getByRole('button', { name: 'Continued in Codex' }).click()
    await expect(chat.page.getByRole('heading', { level: 1 })).toHaveText('Continue: Check the cart')
  })
})
