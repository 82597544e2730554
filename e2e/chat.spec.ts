/** The main job, on the built app with the real adapters. */
import { execFile } from 'node:child_process'
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { gate } from './support/model.ts'

test.use({ sandboxOptions: { asking: true } })

const agents = [
  { agent: 'claude', askingMode: 'default', modeName: 'Manual' },
  { agent: 'codex', askingMode: 'read-only', modeName: 'Read-only' },
]

for (const { agent, askingMode, modeName } of agents) {
  test(`${agent}: chat, approve, reject, stop, disconnect, restart and carry on`, async ({ model, box, launch }) => {
    const rest = gate()
    const made = (name: string) => existsSync(join(box.project, name))
    model.add(
      { when: 'Greet me', steps: [{ think: 'A greeting.', text: ['Good morning', rest.opened, ', **friend**.'] }] },
      { when: 'Build it', steps: [{ shell: 'touch built.txt', approval: true }, { text: 'It is built.' }] },
      { when: 'Break it', steps: [{ shell: 'touch broken.txt', approval: true }] },
      { when: 'Ramble', steps: [{ text: ['On and on', gate().opened] }] },
    )
    let chat = chatIn(await launch())
    await chat.prepare(agent, box.project)
    await expect(chat.option('Mode')).toHaveValue(askingMode)
    const modelName = await chat.option('Model').inputValue()

    await test.step('the reply streams', async () => {
      await chat.send('Greet me')
      await expect(chat.transcript).toContainText('Good morning')
      await expect(chat.listed('Greet me')).toContainText('Working')
      await expect(chat.message).toBeFocused()
      rest.open()
      await chat.finished('Good morning, friend.')
    })

    await test.step('a request outlives a reload, and runs once it is approved', async () => {
      await chat.send('Build it')
      await expect(chat.request).toContainText('touch built.txt')
      await chat.page.reload()
      await expect(chat.transcript).toContainText('Good morning, friend.')
      await expect(chat.request).toContainText('touch built.txt')
      await expect(chat.listed('Greet me')).toContainText('Waiting for you')
      expect(made('built.txt')).toBe(false)
      await chat.answer(/^Yes/)
      await chat.finished('It is built.')
      expect(made('built.txt')).toBe(true)
    })

    await test.step('a rejected command does not run', async () => {
      await chat.send('Break it')
      await chat.answer(/^No/)
      await chat.finished('Rejected')
      expect(made('broken.txt')).toBe(false)
    })

    await chat.stopAndDisconnect()
    await chat.message.fill('Still there')
    chat = chatIn(await launch())

    await test.step('after a restart it is listed, with its history, draft, mode and model', async () => {
      await chat.listed('Greet me').click()
      await expect(chat.transcript).toContainText(/Good morning, friend\..*touch built\.txt.*It is built\./s)
      await expect(chat.message).toHaveValue('Still there')
      await expect(chat.message).not.toBeFocused()
      await expect(chat.composer).toContainText(modeName)
      await chat.button('Send').click()
      await chat.finished('You said: Still there')
      await expect(chat.option('Mode')).toHaveValue(askingMode)
      await expect(chat.option('Model')).toHaveValue(modelName)
      expect(JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body)).toContain('It is built.')
    })
  })
}

test('a session made by `claude -p` is refused while that runs, and then carries on', async ({
  model,
  box,
  launch,
}) => {
  const rest = gate()
  model.add({ when: 'Remember the walrus', steps: [{ text: [rest.opened, 'Tusks and all.'] }] })
  const outside = promisify(execFile)('claude', ['-p', 'Remember the walrus'], { cwd: box.project, env: box.env })
  outside.child.stdin?.end()
  const chat = chatIn(await launch())
  const refusal = chat.composer.getByRole('alert')
  await chat.listed('Remember the walrus').click()
  await chat.send('And now?')
  await expect(chat.composer).toContainText('Claude Code is working in a script')
  await expect(refusal).toContainText('was not sent')
  await expect(refusal.getByRole('button', { name: 'Fork instead' })).toBeVisible()
  await expect(chat.message).toHaveValue('And now?')

  rest.open()
  await outside
  await expect(chat.transcript).toContainText('Tusks and all.')
  await expect(refusal).toBeHidden()
  await chat.button('Send').click()
  await chat.finished('You said: And now?')
  expect(JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body)).toContain('Tusks and all.')
  await expect(chat.listed('Claude Code')).toHaveCount(1)

  await test.step('typing a slash offers to connect, and then lists the commands', async () => {
    await chat.button('Disconnect').click()
    await expect(chat.button('Connect')).toBeVisible()
    await chat.message.press('/')
    await chat.message.press('Enter')
    await expect(chat.page.getByRole('option', { name: /^\/compact/ })).toBeAttached()
  })

  await test.step('nothing is sent once the folder is gone', async () => {
    renameSync(box.project, `${box.project}-moved`)
    await chat.send('Still there?')
    await expect(refusal.getByRole('button', { name: 'Locate folder' })).toBeVisible()
    await expect(chat.message).toHaveValue('Still there?')
  })
})
