/** A message is sent once, and only when the user asks. The random walk covers the rest of that. */
import { existsSync, renameSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf } from './support/launch.ts'
import { gate } from './support/model.ts'
import { runClaude } from './support/terminal-session.ts'

test('retrying, editing the queue, recalling and handing over', async ({ model, box, launch }) => {
  const app = await launch()
  const chat = chatIn(app)
  const prompts = () => model.requests.flatMap(({ prompt, wantsTitle }) => (wantsTitle ? [] : (prompt ?? [])))
  await chat.prepare('codex', box.project)

  await test.step('a double click on Retry runs one turn', async () => {
    model.add({ when: 'Try', steps: [{ error: { status: 400, message: 'Not now' } }] })
    await chat.send('Try')
    await chat.finished('Not now')
    model.add({ when: 'Try', steps: [{ text: 'It worked.' }] })
    await chat.transcript.getByRole('button', { name: 'Retry' }).evaluate((button) => [button.click(), button.click()])
    await chat.finished('It worked.')
    await chat.exchange('Good')
    expect(prompts()).toEqual(['Try', 'Try', 'Good'])
  })

  await test.step('Up recalls a prompt with its attachments', async () => {
    box.write('project/cart.js', '')
    await chat.message.pressSequentially('See @cart')
    await chat.message.press('Tab')
    await expect(chat.message).toHaveValue('See @cart.js ')
    await chat.message.press('Enter')
    await chat.finished('You said: See')
    const attachments = app.page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
    await chat.message.press('ArrowUp')
    await expect(attachments).toHaveText(['cart.js'])
    await chat.message.press('ArrowDown')
    await expect(attachments).toHaveCount(0)
  })

  const rest = gate()
  await test.step('an edited message keeps its place, and the box its text', async () => {
    model.add({ when: 'Slowly', steps: [{ text: ['Pondering', rest.opened] }] })
    for (const text of ['Slowly', 'Frist', 'Second']) await chat.send(text)
    await chat.message.fill('Half a thought')
    await chat.queue.first().getByRole('button', { name: 'Edit' }).click()
    await expect(chat.message).toHaveValue('Frist')
    await expect(app.page.getByRole('list', { name: 'Put aside' })).toContainText('Half a thought')
    await chat.send('First')
    await expect(chat.queue).toHaveText([/First/, /Second/])
    await expect(chat.message).toHaveValue('Half a thought')
  })

  await test.step('Copy resume command asks before it cuts the turn short', async () => {
    const dialog = app.page.getByRole('dialog', { name: 'A session is still at work' })
    await app.command('copyResumeCommand')
    await dialog.getByRole('button', { name: 'Cancel' }).click()
    await expect(chat.button('Stop')).toBeVisible()
    await app.command('copyResumeCommand')
    await dialog.getByRole('button', { name: 'Copy resume command' }).click()
    await expect.poll(app.clipboard).toContain('codex resume')
    await expect(chat.message).toHaveValue('First\n\nSecond\n\nHalf a thought')
  })
})

test('a store that Settings has moved is the one that is read and guarded', async ({ model, box, launch }) => {
  const rest = gate()
  const store = join(box.home, 'elsewhere')
  box.write('elsewhere/settings.json', '{}')
  renameSync(join(box.home, '.claude.json'), join(store, '.claude.json'))
  const commands = { claude: { command: 'claude-agent-acp', env: { CLAUDE_CONFIG_DIR: store } } }
  box.write(relative(box.home, join(dataFolderOf(box), 'settings.json')), JSON.stringify({ commands }))
  model.add({ when: 'Hold on', steps: [{ text: [rest.opened, 'Done now.'] }] })
  const outside = runClaude({ ...box, env: { ...box.env, CLAUDE_CONFIG_DIR: store } }, 'Hold on')
  const chat = chatIn(await launch())
  await chat.listed('Hold on').click()
  await chat.send('Me too')
  await expect(chat.composer.getByRole('alert')).toContainText('only one program can write')
  rest.open()
  await outside
  await expect(chat.composer.getByRole('alert')).toBeHidden()
  await chat.button('Send').click()
  await chat.finished('You said: Me too')
  expect(existsSync(join(box.home, '.claude/projects'))).toBe(false)
})
