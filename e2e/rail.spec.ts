import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf } from './support/launch.ts'
import { readerIn } from './support/reading.ts'
import { trustInRejoin } from './support/trust.ts'
import { writers } from './support/writers/index.ts'

const hour = 3_600_000
const turn = (text) => ({ prompt: `Asked ${text}`, steps: [{ say: `Said ${text}` }] })

test('lists, filters and marks the sessions of every agent, by keyboard too', async ({ box, launch }) => {
  const other = join(box.home, 'other')
  mkdirSync(other)
  const write = (agent, title, cwd, hours) =>
    writers[agent](box.home, { cwd, title, updatedAt: Date.now() - hours * hour - 60_000, turns: [turn(title)] })
  write('claude', 'Apples', box.project, 1)
  write('codex', 'Berries', other, 2)
  const cherries = write('dsh', 'Cherries', box.project, 3)
  for (let index = 0; index < 300; index++) write('claude', `Old ${index}`, other, 48 + index)

  let app = await launch()
  let { page, rail, listed, text, choose } = readerIn(app)
  const lines = rail.getByRole('treeitem')
  await expect(lines.filter({ hasText: 'Show 286 more' })).toBeAttached()
  await expect(lines).toContainText([
    /^project/,
    /Claude Code.*Apples.*1h/,
    /dsh.*Cherries.*3h/,
    /^other/,
    /Codex.*Berries.*2h/,
    /Old 0.*2d/,
  ])
  await expectAccessible(page)

  await test.step('the keyboard reaches every line, and only a screenful is drawn', async () => {
    await page.keyboard.press('ControlOrMeta+P')
    await page.keyboard.press('ArrowDown')
    await expect(text('Said Apples')).toBeVisible()
    await page.keyboard.press('ArrowDown')
    await expect(text('Said Cherries')).toBeVisible()
    for (const key of ['End', 'Enter', 'End']) await page.keyboard.press(key)
    await expect(text('Said Old 299')).toBeVisible()
    await expect(listed('Old 299')).toBeInViewport()
    expect(await lines.count()).toBeLessThan(40)
    await page.keyboard.press('Alt+ArrowUp')
    await expect(text('Said Old 298')).toBeVisible()
    await page.keyboard.press('Enter')
    await expect(chatIn(app).message).toBeFocused()
  })

  await test.step('the filter and the palette find a session', async () => {
    await page.keyboard.press('ControlOrMeta+P')
    await page.keyboard.type('OTHER codex')
    await expect(lines).toHaveText([/^other/, /Berries/])
    await page.keyboard.type('xyz')
    await rail.getByRole('button', { name: 'Show all sessions' }).waitFor()
    await rail.getByRole('searchbox').clear()
    await page.keyboard.press('ControlOrMeta+K')
    await page.keyboard.type('berr')
    await expectAccessible(page)
    await page.keyboard.press('Enter')
    await expect(text('Said Berries')).toBeVisible()
  })

  await test.step('pins and hidden sessions outlast a restart', async () => {
    await choose('Berries', 'Pin')
    await choose('Apples', 'Hide')
    await expect(listed('Apples')).toBeHidden()
    app = await launch()
    ;({ page, rail, listed, text, choose } = readerIn(app))
    await expect(rail.getByRole('treeitem')).toContainText([/^Pinned/, /Berries/, /^project/, /Cherries/])
    await expect(listed('Apples')).toBeHidden()
    await rail.getByRole('button', { name: 'More filters' }).click()
    await rail.getByRole('switch', { name: 'Show hidden' }).check()
    await expect(listed('Apples')).toContainText('Hidden')
  })

  await test.step('a session that ends a turn out of view is unread until it is opened', async () => {
    cherries.append(turn('later'))
    await expect(listed('Cherries')).toContainText('Unread')
    await listed('Cherries').click()
    await expect(text('Said later')).toBeVisible()
    await expect(listed('Cherries')).not.toContainText('Unread')
  })
})

test.describe('with no agent installed', () => {
  test.use({ sandboxOptions: { agents: false } })

  test('sessions from a terminal appear, are followed, and leave when deleted', async ({ box, launch }) => {
    const { rail, listed, open, text, page } = readerIn(await launch())
    await expect(rail).toContainText('No sessions yet')
    for (const agent of ['claude', 'codex', 'dsh']) {
      const session = writers[agent](box.home, { cwd: box.project, title: `By ${agent}`, turns: [turn('first')] })
      await open(`By ${agent}`)
      for (const word of ['second', 'third']) {
        session.append(turn(word))
        await expect(text(`Said ${word}`)).toBeInViewport()
      }
      await expect(text(/^(Asked|Said) /)).toHaveText(
        ['first', 'second', 'third'].flatMap((word) => [`Asked ${word}`, `Said ${word}`]),
      )
      await page.mouse.move(700, 300)
      rmSync(session.path)
      await expect(listed(`By ${agent}`)).toBeHidden()
      await expect(page.getByRole('alert')).toContainText('deleted')
    }
  })
})

for (const agent of ['claude', 'codex']) {
  test(`${agent}: a located folder carries its sessions on in the new place`, async ({ box, model, launch }) => {
    const [from, to] = [join(box.home, 'before'), join(box.home, 'after 工作')]
    mkdirSync(join(from, 'web'), { recursive: true })
    writers[agent](box.home, { cwd: from, title: 'Moved', turns: [turn('here')] })
    writers[agent](box.home, { cwd: join(from, 'web'), title: 'Sibling', turns: [turn('there')] })
    renameSync(from, to)
    trustInRejoin(box.home, [agent], [to, join(to, 'web')])
    model.add({ when: 'Where', steps: [{ shell: 'echo "at $PWD"' }, { text: 'Told.' }] })

    let app = await launch()
    await readerIn(app).open('Moved')
    await expect(readerIn(app).rail.getByText('Folder missing')).toHaveCount(2)
    await chatIn(app).send('Where are we?')
    await expect(chatIn(app).message).toHaveValue('Where are we?')
    expect(model.requests).toEqual([])
    const { rail, page } = readerIn(app)
    const dialog = page.getByRole('dialog', { name: 'Move sessions' })
    await app.answer({ folder: box.project })
    await chatIn(app).button('Locate folder').first().click()
    await expect(dialog).toContainText(`${box.project}2 sessions will continue`)
    await expect(dialog.getByRole('button', { name: 'Use this folder' })).toBeEnabled()
    await expect(rail.getByText('Folder missing')).toHaveCount(2)
    await dialog.getByRole('button', { name: 'Use this folder' }).click()

    await test.step('a wrong pick is corrected, even after a turn in it', async () => {
      await expect(rail.getByText('Folder missing')).toHaveCount(1)
      await chatIn(app).send('Hello there')
      await chatIn(app).finished('You said: Hello there')
      await app.command('settings')
      await page.getByRole('button', { name: 'Moved folders' }).click()
      await expectAccessible(page)
      await app.answer({ folder: to })
      await page.getByRole('button', { name: 'Change location…' }).click()
      await dialog.getByRole('button', { name: 'Use this folder' }).click()
      await expect(page.getByRole('dialog', { name: 'Settings' })).toContainText(
        '~/after 工作Was ~/before · 2 sessions',
      )
      await expect(rail.getByText('Folder missing')).toHaveCount(0)
      await expect(rail).not.toContainText(/Connected|project/)
    })

    // The old name is now another project's.
    mkdirSync(join(from, 'web'), { recursive: true })
    writers[agent](box.home, { cwd: from, title: 'Newcomer', updatedAt: Date.now() - hour, turns: [turn('anew')] })
    app = await launch()
    const { open, line, text } = readerIn(app)
    await expect(readerIn(app).rail.getByRole('treeitem')).toContainText([/^after/, /Moved/])
    await expect(readerIn(app).rail.getByRole('treeitem')).toContainText([/^before/, /Newcomer/])
    await open('Sibling')
    await chatIn(app).send('Where now?')
    await chatIn(app).finished('Told.')
    await line(/echo/).click()
    await expect(text(`at ${to}/web`)).toBeVisible()
    await expect(text('Said there')).toBeVisible()

    await app.command('settings')
    await app.page.getByRole('button', { name: 'Moved folders' }).click()
    await app.page.getByRole('button', { name: 'Undo locating' }).click()
    await expect(readerIn(app).rail).not.toContainText('after')
  })
}

test('a custom agent is listed, read and searched over ACP, and a broken one only gets a hint', async ({
  box,
  launch,
}) => {
  const elsewhere = join(box.root, 'elsewhere')
  writers.claude(elsewhere, { cwd: box.project, title: 'Only over ACP', turns: [turn('about axolotls')] })
  writers.codex(box.home, { cwd: box.project, title: 'From a log', turns: [turn('plainly')] })
  const customAgents = [
    { id: 'work', name: 'Work', command: 'claude-agent-acp', env: { CLAUDE_CONFIG_DIR: join(elsewhere, '.claude') } },
    { id: 'gone', name: 'Gone', command: 'no-such-agent' },
    { id: 'mute', name: 'Mute', command: 'sleep', args: ['600'] },
  ]
  box.write(relative(box.home, join(dataFolderOf(box), 'settings.json')), JSON.stringify({ version: 1, customAgents }))
  const app = await launch()
  const { page, rail, listed, search, hits, currentMatch, choose, text } = readerIn(app)
  await expect(listed('From a log')).toBeVisible()
  await expect(listed('Only over ACP')).toContainText('Work')
  await expect(rail).toContainText('Gone cannot be started')

  await search('axolotl')
  await hits.filter({ hasText: 'Reply' }).click()
  await expect.poll(currentMatch).toBe('axolotls')
  await chatIn(app).send('and newts')
  await chatIn(app).trustAndSend()
  await chatIn(app).finished('You said: and newts')
  await expect(text(/axolotls|newts/)).toHaveText([
    'Asked about axolotls',
    'Said about axolotls',
    'and newts',
    'You said: and newts',
  ])

  const file = join(box.home, 'export.md')
  await app.answer({ file })
  await choose('Work', 'Export as Markdown…')
  await expect(page.getByText('Saved to')).toBeVisible()
  expect(readFileSync(file, 'utf8')).toMatch(/Said about axolotls.*You said: and newts/s)
})

test('text that is pasted into the filter stays, while the pointer rests on a row', async ({ box, launch }) => {
  for (const title of ['Apples', 'Berries']) writers.claude(box.home, { cwd: box.project, title, turns: [turn(title)] })
  const { page, listed } = readerIn(await launch())
  await listed('Apples').hover()
  await page.getByLabel('Filter sessions').fill('Berr')
  await expect(listed('Apples')).toBeHidden()
})
