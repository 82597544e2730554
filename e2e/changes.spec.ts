import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { createRepository } from './support/project-repository.ts'
import { writers } from './support/writers/index.ts'

const cart = (rate: string) =>
  Array.from({ length: 60 }, (_, index) => `export const item${index + 1} = ${index === 29 ? rate : index}\n`).join('')

test('review a terminal’s session from git, comment on lines, and commit', async ({ model, box, launch }) => {
  const { git, write, hook } = createRepository(box, {
    'src/cart.js': cart('oldRate'),
    'old.txt': 'Old\n',
    'lock.json': '{}\n',
  })
  write({ 'src/cart.js': cart('newRate'), 'lock.json': '{ "v": 2 }' })
  rmSync(join(box.project, 'old.txt'))
  const steps = [{ edit: 'src/cart.js', from: 'oldRate', to: 'newRate' }, { shell: 'npm install' }, { say: 'Done.' }]
  const { sessionId } = writers.claude(box.home, { cwd: box.project, turns: [{ prompt: 'New rate', steps }] })
  model.add({ when: 'Name it better', steps: [{ text: 'Renamed.' }] })
  const app = await launch({ args: [`rejoin://session/${sessionId}`] })
  const { page, button, ...chat } = chatIn(app)
  const changes = page.getByRole('region', { name: 'Changes' })
  const diff = changes.getByRole('group', { name: 'Diff' })
  const scope = changes.getByRole('combobox', { name: 'Changes to show' })

  const tab = page.getByRole('tab', { name: 'Changes', exact: true })
  await expect(tab).toHaveAccessibleDescription('3 files changed')
  await tab.click()
  await expect(changes.getByRole('heading')).toHaveText('3 files changed')
  await expect(diff.locator('[data-changed]')).toContainText(['oldRate', 'newRate'])
  write({ 'notes/todo.md': '# To do\n' })
  await expect(changes.getByRole('heading')).toHaveText('4 files changed')
  await scope.focus()
  await scope.selectOption('turn')
  await expect(changes).toContainText('1 file edited')
  await expect(changes).toContainText('From the agent’s log')
  await expect(scope).toBeFocused()
  await scope.selectOption('uncommitted')

  await changes.getByRole('checkbox', { name: 'Viewed notes/todo.md' }).check()
  await expect(diff).not.toContainText('# To do')
  write({ 'notes/todo.md': '# To do now\n' })
  await expect(diff).toContainText('# To do now')
  await button('Show more lines above').click()
  await expect(diff).toContainText('item7 =')

  await diff.locator('[data-number="8"]').first().hover()
  await page.mouse.down()
  await diff.locator('[data-number="9"]').first().hover()
  await page.mouse.up()
  await page.keyboard.type('Name it better')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Enter']) await page.keyboard.press(key)
  await diff.getByRole('textbox', { name: 'Comment on lines 10–11' }).fill('These')
  // Comments go with their lines, also the one that is being written.
  write({ 'src/cart.js': `// Cart\n\n${cart('newRate')}` })
  await expect(diff.getByRole('textbox', { name: 'Comment on lines 12–13' })).toBeFocused()
  await page.keyboard.type(' too')
  await expect(diff).toContainText('Name it better')
  await page.getByRole('tab', { name: 'Transcript' }).click()
  write({ 'src/cart.js': `// Cart\n// and more\n\n${cart('newRate')}` })
  await button('Send').click()
  await page.getByRole('tab', { name: 'Changes' }).click()
  await expect(diff.getByRole('group')).toHaveCount(0)
  await expect
    .poll(() => JSON.stringify(model.requests))
    .toMatch(/src\/cart.js:11-12.*Name it better.*src\/cart.js:13-14.*These too/)

  await page.setViewportSize({ width: 1700, height: 900 })
  await button('Side by side').click()
  await chat.finished('Renamed.')
  await expect(chat.transcript).toBeVisible()

  hook('pre-commit', 'echo Tests failed; exit 1')
  await button('Commit…').click()
  const dialog = page.getByRole('dialog', { name: 'Commit to main' })
  await dialog.getByRole('textbox', { name: 'Commit message' }).fill('Use the new rate')
  await dialog.getByRole('checkbox', { name: 'notes/todo.md' }).uncheck()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(dialog.getByRole('alert')).toContainText('Tests failed')
  hook('pre-commit', 'exit 0')
  await button('Commit 3 files').click()
  await expect(changes.getByRole('heading')).toHaveText('1 file changed')
  expect(git('show', '--name-only', '--format=%s')).toBe('Use the new rate\n\nlock.json\nold.txt\nsrc/cart.js')

  await test.step('a double click reverts one file', async () => {
    write({ 'notes/later.md': 'Later\n' })
    await button('Revert notes/later.md').click()
    await expect(changes.getByRole('heading')).toHaveText('1 file changed')
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await button('Undo').click()
    await expect(changes.getByRole('heading')).toHaveText('2 files changed')
    expect(git('ls-files', '--others')).toBe('notes/later.md\nnotes/todo.md')
  })

  await test.step('a second Enter does not revert the next change too', async () => {
    write({ 'src/cart.js': git('show', 'HEAD:src/cart.js').replace(/item(20|40) /g, 'other$1 ') + '\n' })
    await diff
      .getByRole('button', { name: /^Revert the hunk/ })
      .first()
      .press('Enter')
    await expect(diff).not.toContainText('other20')
    await expect(diff).toContainText('other40')
    await expect(diff).toBeFocused()
  })
})

test('quitting during a hook cancels the commit, and leaves nothing staged', async ({ box, launch }) => {
  const { git, write, hook } = createRepository(box, { 'a.txt': 'Old\n' })
  write({ 'a.txt': 'New\n' })
  hook('pre-commit', 'touch "$HOME/started"; sleep 60')
  const turns = [{ prompt: 'Renew it', steps: [{ say: 'Done.' }] }]
  const { sessionId } = writers.claude(box.home, { cwd: box.project, turns })
  const app = await launch({ args: [`rejoin://session/${sessionId}`] })
  const { page, button } = chatIn(app)
  await page.getByRole('tab', { name: 'Changes' }).click()
  await button('Commit…').click()
  await page.getByRole('textbox', { name: 'Commit message' }).fill('Renew')
  await button('Commit 1 file').click()
  await expect.poll(() => existsSync(join(box.home, 'started'))).toBe(true)
  await app.close()
  expect([git('rev-list', '--count', 'HEAD'), git('status', '--short')]).toEqual(['1', ' M a.txt'])
})

test('behind the transcript, the count keeps up and the diff keeps its place', async ({ box, launch }) => {
  const files = (rate: string) =>
    Object.fromEntries(['b', 'c', 'd', 'e', 'f'].map((name) => [`${name}.js`, cart(rate)]))
  const { write } = createRepository(box, files('oldRate'))
  write(files('newRate'))
  const turn = { prompt: 'New rate', steps: [{ say: 'Done.' }] }
  const { sessionId, append } = writers.claude(box.home, { cwd: box.project, turns: [turn] })
  const app = await launch({ args: [`rejoin://session/${sessionId}`] })
  const { page } = app
  const tab = page.getByRole('tab', { name: 'Changes', exact: true })
  const diff = page.getByRole('group', { name: 'Diff' })
  await expect(tab).toHaveAccessibleDescription('5 files changed')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(diff).toBeFocused()
  const topmost = diff.locator('.sticky')
  await diff.evaluate((element) => element.scrollTo({ top: 600 }))
  await expect(topmost).toContainText('d.js')

  await page.keyboard.press('ControlOrMeta+1')
  write({ 'a.js': cart('newRate') })
  append(turn)
  await expect(tab).toHaveAccessibleDescription('6 files changed')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(page.getByRole('heading', { name: '6 files changed' })).toBeVisible()
  await expect(topmost).toContainText('d.js')

  await page.keyboard.press('ControlOrMeta+1')
  await app.command('commit')
  await page.getByRole('dialog').getByRole('textbox').fill('New rate')
  await expect(page.getByRole('dialog').getByRole('checkbox', { name: /a\.js/ })).toBeVisible()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(tab).toHaveAccessibleDescription('')
})

test('says that the folder has gone, and compares again once it is back', async ({ box, launch }) => {
  createRepository(box, { 'a.txt': 'one\n' }).write({ 'a.txt': 'two\n' })
  const { sessionId } = writers.claude(box.home, { cwd: box.project, turns: [{ prompt: 'Hello', steps: [] }] })
  const away = `${box.project}-away`
  renameSync(box.project, away)
  const { page } = await launch({ args: [`rejoin://session/${sessionId}`] })
  const changes = page.getByRole('region', { name: 'Changes' })
  await page.getByRole('tab', { name: 'Changes', exact: true }).click()
  await changes.getByRole('combobox', { name: 'Changes to show' }).selectOption('uncommitted')
  await expect(changes).toContainText('This session’s folder no longer exists')
  renameSync(away, box.project)
  await expect(changes.getByRole('heading')).toHaveText('1 file changed', { timeout: 30_000 })
})
