/** A session starts only where, and only as, the user has said. */
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { gate } from './support/model.ts'
import { runClaude } from './support/terminal-session.ts'

test('a folder runs nothing until it is trusted, and the answer can be withdrawn', async ({ model, box, launch }) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch "$HOME/hooked"' }] }] }
  const clone = dirname(dirname(box.write('clone/.claude/settings.json', JSON.stringify({ hooks }))))
  const app = await launch()
  const chat = chatIn(app)
  const question = app.page.getByRole('alert').filter({ hasText: 'Do you trust' })
  await chat.prepare('claude', clone)
  await expect(question).toContainText('touch "$HOME/hooked"')
  await chat.send('Look around')
  await expect(chat.message).toHaveValue('Look around')
  await expectAccessible(app.page)
  expect(existsSync(join(box.home, 'hooked'))).toBe(false)

  await chat.button('Trust this folder').click()
  await expect(chat.option('Mode')).toBeVisible()
  await expect.poll(() => existsSync(join(box.home, 'hooked'))).toBe(true)
  expect(model.requests).toEqual([])
  await chat.button('Send').click()
  await chat.finished('You said: Look around')

  await app.command('settings')
  await chat.button('Trusted folders').click()
  await app.page.getByRole('button', { name: /^Withdraw trust in ~\/clone/ }).click()
  await expect(app.page.getByText('You have not trusted any folder')).toBeVisible()
  await app.page.keyboard.press('Escape')
  await chat.send('And again')
  await expect(question).toBeVisible()
  await expect(chat.message).toHaveValue('And again')
})

test('a new session’s choices and mentions belong to its draft', async ({ model, box, launch }) => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: box.project, env: box.env, stdio: 'pipe' })
  const other = dirname(box.write('other/cart.js', ''))
  box.write('project/cart.js', '')
  git('init')
  git('add', '.')
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start')
  await runClaude({ ...box, project: other }, 'Elsewhere')
  let app = await launch()
  let chat = chatIn(app)
  const worktree = () => app.page.getByRole('switch', { name: 'New worktree' })
  await chat.prepare('claude', other)
  await chat.message.pressSequentially('Fix @cart')
  await chat.message.press('Tab')
  await expect(chat.message).toHaveValue('Fix @cart.js ')
  await app.answer({ folder: box.project })
  await chat.button('Choose a folder…').click()
  await chat.option('Mode').selectOption('plan')
  await expect(chat.option('Mode')).toHaveValue('plan')
  await worktree().check()

  for (const restart of [false, true]) {
    if (restart) chat = chatIn((app = await launch()))
    await chat.listed('Elsewhere').click()
    await expect(chat.transcript).toContainText('You said: Elsewhere')
    await app.command('newSession')
    await expect(chat.option('Folder')).toHaveValue(box.project)
    await expect(chat.option('Mode')).toHaveValue('plan')
    await expect(worktree()).toBeChecked()
  }

  await chat.button('Send').click()
  await chat.finished('You said: Fix')
  await expect(chat.option('Mode')).toHaveValue('plan')
  const made = join(`${box.project}.worktrees`, readdirSync(`${box.project}.worktrees`)[0])
  const links = JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body).match(
    /file:[^)]*cart\.js/g,
  )
  expect(links).toEqual([`file://${made}/cart.js`])
})

test('Codex shows the mode in force, and a fork of the first prompt keeps the options', async ({
  model,
  box,
  launch,
}) => {
  const rest = gate()
  model.add({ when: 'Write it', steps: [{ text: ['Soon', rest.opened] }] })
  const chat = chatIn(await launch())
  await chat.prepare('codex', box.project)
  await chat.option('Mode').selectOption('workspace-write')
  await chat.option('Model').selectOption('gpt-6.2-sol')
  await chat.send('Write it')
  await expect(chat.transcript).toContainText('Soon')

  await chat.option('Mode').selectOption('read-only')
  await expect(chat.composer.getByRole('alert')).toContainText('Read-only starts when this turn ends')
  await expect(chat.option('Mode')).toHaveValue('workspace-write')
  await chat.button('Stop this turn').click()
  await expect(chat.option('Mode')).toHaveValue('read-only')

  await chat.transcript.getByRole('button', { name: 'Edit in a fork' }).click()
  await expect(chat.page.getByRole('heading', { name: 'New session' })).toBeVisible()
  await expect(chat.message).toHaveValue('Write it')
  await expect(chat.option('Mode')).toHaveValue('read-only')
  await expect(chat.option('Model')).toHaveValue('gpt-6.2-sol')
})

test('a first prompt can be stopped while its agent starts, and the next draft keeps its choices', async ({
  model,
  box,
  launch,
}) => {
  const command = 'while [ -e "$HOME/slow" ]; do sleep 0.1; done'
  const slowly = () => box.write('slow', '')
  const goOn = () => rmSync(join(box.home, 'slow'))
  box.write(
    'project/.claude/settings.json',
    JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } }),
  )
  slowly()
  const app = await launch()
  const chat = chatIn(app)
  await chat.prepare('claude', box.project)
  await chat.send('Task one')
  await chat.button('Stop').click()
  await expect(chat.message).toHaveValue('Task one')
  goOn()
  await chat.option('Mode').selectOption('plan')
  await expect(chat.option('Mode')).toHaveValue('plan')
  expect(model.requests).toEqual([])

  await chat.message.press('Enter')
  await app.command('newSession')
  await chat.message.fill('Task two')
  await expect(chat.listed('Task one')).toBeVisible()
  await chat.message.fill('Task two')

  // A fork of a first prompt needs this screen, and leaves its draft alone.
  await chat.listed('Task one').click()
  await chat.finished('You said: Task one')
  await chat.transcript.getByRole('button', { name: 'Edit in a fork' }).click()
  await expect(app.page.getByRole('alert')).toContainText('holds another draft')
  await app.command('newSession')
  await expect(chat.message).toHaveValue('Task two')
  await chat.message.press('Enter')
  await chat.finished('You said: Task two')
  await expect(chat.transcript).not.toContainText('Task one')
})

test('typing goes on where it was as a session starts, and Esc takes back a message that waits for the agent', async ({
  model,
  box,
  launch,
}) => {
  const app = await launch()
  const chat = chatIn(app)
  const { keyboard } = app.page
  await chat.prepare('claude', box.project)
  await chat.send('Fix the bug')
  await keyboard.type('and')
  await chat.finished('You said: Fix the bug')
  await keyboard.type(' test it')
  await expect(chat.message).toHaveValue('and test it')

  await chat.button('Disconnect').click()
  await expect(chat.button('Connect')).toBeVisible()
  const wait = { type: 'command', command: 'sleep 5' }
  box.write('.claude/settings.json', JSON.stringify({ hooks: { SessionStart: [{ hooks: [wait] }] } }))
  await chat.message.press('Enter')
  await expect(chat.composer).toContainText('Starting Claude Code')
  await keyboard.press('Escape')
  await expect(chat.message).toHaveValue('and test it')
  expect(JSON.stringify(model.requests)).not.toContain('and test it')
})
