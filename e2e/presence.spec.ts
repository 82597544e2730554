/** Sessions that run in terminals, as the window, the tray and the command line show them. */
import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { projectFolder } from './support/launch.ts'
import { gate } from './support/model.ts'
import { readerIn } from './support/reading.ts'
import { runClaude } from './support/terminal-session.ts'
import { startTerminal } from './support/terminal.ts'
import { writers } from './support/writers/index.ts'

test.use({ sandboxOptions: { asking: true } })

const turns = [{ prompt: 'Hello', steps: [{ say: 'Hi' }] }]

test('a terminal that waits is shown, told of once, and taken over when it is idle', async ({ model, box, launch }) => {
  const rest = gate()
  model.add(
    { when: 'Tidy up', steps: [{ shell: 'touch tidy.txt', approval: true }] },
    { when: 'Ramble', steps: [{ text: ['On', rest.opened] }] },
  )
  const app = await launch()
  const chat = chatIn(app)
  const { page, rail } = readerIn(app)
  const [claude, codex] = [await startTerminal(box, ['claude']), await startTerminal(box, ['codex', '--no-daemon'])]
  try {
    await Promise.all([claude.ready(), codex.ready()])
    await codex.send('Ramble')
    await claude.send('Tidy up')
    await expect(rail.getByRole('treeitem')).toHaveText([
      /^Active2/,
      /Claude Code.*Tidy up.*project.*Waiting for you.*touch tidy.txt/,
      /Codex.*Ramble.*project.*Working/,
    ])
    await expectAccessible(page)
    const listed = execFileSync(
      process.execPath,
      [join(projectFolder, 'out/main/cli.js'), 'list', '--active', '--json'],
      { env: box.env },
    )
    expect(JSON.parse(String(listed))).toMatchObject([
      { status: 'waiting', doing: 'touch tidy.txt' },
      { status: 'working' },
    ])
    await expect
      .poll(async () => (await app.shown()).tray.slice(0, 2))
      .toEqual(['Tidy up · Claude Code · Waiting for you', 'Ramble · Codex · Working'])
    const told = async () => (await app.shown()).notifications.map(({ body }) => body)
    await expect.poll(told).toEqual(['Claude Code is waiting for you.'])

    await page.keyboard.press('ControlOrMeta+J')
    await expect(chat.composer).toContainText(/Claude Code is waiting for you in tmux \(pts\/\d+\)/)
    await expect(chat.transcript.getByRole('button', { name: /touch tidy.txt.*Waiting/ })).toHaveAttribute(
      'aria-expanded',
      'true',
    )
    await expect(chat.button('Take over…')).toBeHidden()
    await claude.tmux('new-window', 'sleep 1000')
    await chat.button('Go to terminal').click()
    await claude.shows('touch tidy.txt')
    rest.open()
    await claude.answer('Enter')

    await chat.send('From the app')
    await expect(chat.composer.getByRole('alert')).toContainText('was not sent')
    await chat.button('Send when free').click()
    await chat.button('Take over…').click()
    await chat.button('End it and take over').click()
    await chat.finished('You said: From the app')
    expect(await claude.hasExited()).toBe(true)
    await expect.poll(told).toEqual(['Claude Code is waiting for you.', 'Codex finished its turn.'])
    await expect(chat.listed('Ramble')).toContainText('Unread')
  } finally {
    await Promise.all([claude.close(), codex.close()])
  }
})

test('what finished while Rejoin was closed is unread, and rows are tidied without moving under the pointer', async ({
  box,
  launch,
}) => {
  const other = join(box.home, 'other')
  mkdirSync(other)
  for (const [index, title] of ['Apples', 'Berries', 'Cherries', 'Dates'].entries()) {
    writers.claude(box.home, {
      cwd: index < 3 ? box.project : other,
      title,
      turns,
      updatedAt: Date.now() - (index + 1) * 3_600_000,
    })
  }
  let app = await launch()
  await expect(readerIn(app).listed('Dates')).toBeVisible()
  await app.close()
  await runClaude(box, 'Meanwhile')

  app = await launch()
  const { page, rail, listed, choose } = readerIn(app)
  const lines = rail.getByRole('treeitem')
  const before = [/^Active1/, /Meanwhile.*Unread/, /^project/, /Apples/, /Berries/, /Cherries/, /^other/, /Dates/]
  await expect(lines).toHaveText(before)

  await listed('Berries').hover()
  await runClaude(box, 'Another')
  await expect.poll(async () => (await app.shown()).tray).toContain('Another · Claude Code · Unread')
  await expect(lines).toHaveText(before)
  await page.mouse.move(700, 300)
  await expect(lines.nth(1)).toContainText('Another')

  await rail.getByRole('button', { name: 'More filters' }).click()
  await rail.getByRole('combobox', { name: 'State' }).selectOption('unread')
  await expect(lines).toHaveText([/^Active2/, /Another/, /Meanwhile/])
  await rail.getByRole('combobox', { name: 'State' }).selectOption('')

  await listed('Another').click({ modifiers: ['ControlOrMeta'] })
  await listed('Meanwhile').click({ modifiers: ['Shift'] })
  await expectAccessible(page)
  await rail.getByRole('toolbar', { name: '2 selected' }).getByRole('button', { name: 'Mark as read' }).click()
  await expect(lines.first()).toHaveText(/^project/)

  await listed('Apples').click({ modifiers: ['ControlOrMeta'] })
  await listed('Cherries').click({ modifiers: ['ControlOrMeta'] })
  await choose('Apples', 'Pin')
  await expect(lines.first()).toHaveText(/^Pinned2/)
  await choose('other~', 'Hide folder')
  await expect(listed('Dates')).toBeHidden()

  app = await launch()
  await expect(readerIn(app).rail.getByRole('treeitem')).toHaveText([
    /^Pinned/,
    /Apples/,
    /Cherries/,
    /^project/,
    /Another/,
    /Meanwhile/,
    /Berries/,
  ])
  expect((await app.shown()).notifications).toEqual([])
})
