import { readFileSync } from 'node:fs'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { writers } from './support/writers/index.ts'

test.use({ sandboxOptions: { agents: false } })

const daysAgo = (days: number) => {
  const date = new Date()
  date.setDate(date.getDate() - days)
  return date.setHours(12)
}
const turns = (count: number, prompt = 'Go on') =>
  Array.from({ length: count }, () => ({ prompt, steps: [{ say: 'Done' }] }))

test('adds up the logs, and leads by keyboard from a day to its largest session', async ({ launch, box }) => {
  writers.claude(box.home, { cwd: box.project, title: 'The long one', updatedAt: daysAgo(2), turns: turns(3) })
  writers.codex(box.home, { cwd: `${box.home}/shop`, updatedAt: daysAgo(1), turns: turns(1) })
  writers.dsh(box.home, { cwd: box.project, updatedAt: daysAgo(60), turns: turns(2) })
  const app = await launch()
  const { page } = app
  const main = page.getByRole('main')
  await page.getByRole('button', { name: 'Usage' }).click()
  await expect(main.getByRole('radio', { name: /^Tokens/ })).toHaveAccessibleName(/4 model calls/)
  await expect(main.getByRole('rowheader')).toHaveText([/^project/, /^shop/])
  await expect(main).toContainText('No agent logged a cost')
  await expectAccessible(page)

  await main.getByRole('combobox', { name: 'Period' }).selectOption({ label: 'All time' })
  await expect(main).toContainText('6 model calls')
  await main.getByRole('radio', { name: /^Tokens/ }).focus()
  await page.keyboard.press('ArrowRight')
  await expect(main.getByRole('heading', { name: 'Input by day' })).toBeVisible()
  for (const key of ['Tab', 'Tab', 'ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key)
  await expect(main.getByRole('tooltip')).toContainText('Claude Code2.7K')
  await page.keyboard.press('Enter')
  await expect(main.getByRole('rowheader')).toHaveText([/The long one/])
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  await expect(main.getByRole('heading', { level: 1 })).toHaveText('The long one')

  await app.command('usage')
  await main.getByRole('button', { name: /^Remove the filter/ }).click()
  await expect(main.getByRole('rowheader')).toHaveCount(3)
})

test('marks a session that is about to be deleted, and keeps it on request', async ({ launch, box }) => {
  const typed = '{\r\n  "cleanupPeriodDays": 30,\r\n  "model": "opus"\r\n}\r\n'
  const settings = box.write('.claude/settings.json', typed)
  const updatedAt = Date.now() - 26.5 * 24 * 3600_000
  writers.claude(box.home, { cwd: box.project, title: 'Old', updatedAt, turns: turns(1, 'A deadlock') })
  writers.claude(box.home, { cwd: box.project, title: 'New', turns: turns(1) })
  writers.codex(box.home, { cwd: box.project, title: 'Safe', updatedAt, turns: turns(1) })
  const app = await launch()
  const { page } = app
  const marked = page.getByRole('treeitem').filter({ hasText: 'Claude Code deletes this session in 3 days' })
  const offer = page.getByRole('region', { name: 'Sessions about to be deleted' })
  await expect(marked).toHaveText([/Old/])
  await expect(offer).toBeHidden()

  await app.command('search')
  await page.getByRole('combobox', { name: 'Search all sessions' }).fill('deadlock')
  await expect(page.getByRole('dialog')).toContainText('deletes this session in 3 days')
  await page.keyboard.press('Enter')
  await expect(offer).toContainText('sets cleanupPeriodDays in ~/.claude/settings.json')
  await offer.getByRole('button', { name: 'Dismiss' }).click()
  await expect(offer).toBeHidden()
  expect(readFileSync(settings, 'utf8')).toBe(typed)

  await app.command('togglePinned')
  await offer.getByRole('button', { name: 'Keep for 1 year' }).click()
  await expect(marked).toHaveCount(0)
  await expect(offer).toBeHidden()
  expect(readFileSync(settings, 'utf8')).toBe(typed.replace('30', '365'))
})

test('an overdue session that is added to a message is offered for keeping before its agent starts', async ({
  launch,
  box,
}) => {
  const updatedAt = daysAgo(45)
  writers.claude(box.home, { cwd: box.project, title: 'Overdue', updatedAt, turns: turns(1, 'A deadlock') })
  const app = await launch()
  const { page } = app
  await page.getByRole('treeitem').filter({ hasText: 'Overdue' }).waitFor()
  await app.command('search')
  await page.getByRole('combobox', { name: 'Search all sessions' }).fill('deadlock')
  await expect(page.getByRole('dialog')).toContainText('can delete this session at any time')
  await page.keyboard.press('Shift+Enter')
  const main = page.getByRole('main')
  await expect(main.getByRole('textbox', { name: 'Message' })).toHaveValue('@Overdue ')
  // The folder is not trusted, so an attempt to start the agent ends in that question.
  const attempt = main.getByText(/^(Starting|Do you trust)/)
  await expect(page.getByRole('button', { name: 'Keep for 1 year' })).toBeVisible()
  await expect(attempt).toHaveCount(0)
  await page.getByRole('button', { name: 'Keep for 1 year' }).click()
  await expect(attempt.first()).toBeVisible()
})
