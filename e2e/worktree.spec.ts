/** A task in a worktree, from its first message to its merge. */
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { createRepository } from './support/project-repository.ts'
import { trustInRejoin } from './support/trust.ts'
import { writers } from './support/writers/index.ts'

test('a worktree is made, listed under its repository, merged and removed', async ({ model, box, launch }) => {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: box.env, encoding: 'utf8', stdio: 'pipe' })
  box.write('.gitconfig', '[user]\nname = test\nemail = test@example.com\n')
  box.write('project/.gitignore', '*.log\n')
  git(box.project, 'init', '-b', 'main')
  git(box.project, 'add', '.')
  git(box.project, 'commit', '-m', 'Start')
  git(box.project, 'branch', 'next')
  box.write('project/sketch.txt', 'Not committed')
  chmodSync(box.write('../bin/code', '#!/bin/sh\necho "$1" > "$HOME/editor"\n'), 0o755)
  chmodSync(box.write('../bin/xdg-terminal-exec', '#!/bin/sh\npwd > "$HOME/terminal"\n'), 0o755)
  const written = (name: string) => existsSync(join(box.home, name)) && readFileSync(join(box.home, name), 'utf8')
  const lastRequest = () => JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body)
  const worktree = `${box.project}.worktrees/project-paint-gate`

  let app = await launch()
  let chat = chatIn(app)
  const { page } = app
  await chat.prepare('claude', box.project)
  await page.getByRole('switch', { name: 'New worktree' }).check()
  await chat.option('From').selectOption('next')
  await chat.message.pressSequentially('Paint the gate @sket')
  await page.getByRole('option', { name: 'sketch.txt' }).click()
  await expect(page.getByRole('textbox', { name: 'Branch' })).toHaveAttribute('placeholder', 'paint-gate')
  await chat.message.press('Enter')
  await chat.finished('You said: Paint the gate')
  expect(lastRequest()).toContain(worktree)
  expect(lastRequest()).toContain(join(box.project, 'sketch.txt'))

  await app.command('openEditor')
  await app.command('openTerminal')
  await expect.poll(() => [written('editor'), written('terminal')]).toEqual([`${worktree}\n`, `${worktree}\n`])

  writeFileSync(join(worktree, 'gate.txt'), 'Green')
  writeFileSync(join(worktree, 'paint.log'), '')
  await expect.poll(async () => (await app.call('sessions.list')).value.upserts[0]?.worktree).toBeTruthy()
  await app.command('mergeWorktree')
  const dialog = page.getByRole('dialog', { name: 'Merge and remove' })
  await expect(dialog.getByRole('alert')).toContainText('gate.txt')
  await expect(dialog.getByRole('combobox', { name: 'Into' })).toHaveValue('refs/heads/next')
  git(worktree, 'add', '.')
  git(worktree, 'commit', '-m', 'Paint it green')
  await dialog.getByRole('combobox', { name: 'Into' }).selectOption('main')
  await expect(dialog).toContainText('paint.log')
  await expect(chat.button('Merge and remove')).toBeDisabled()
  await dialog.getByRole('checkbox').check()
  await expectAccessible(page)

  await test.step('a new session meanwhile starts in the repository', async () => {
    await page.keyboard.press('ControlOrMeta+N')
    await expect(chat.option('Folder')).toHaveValue(box.project)
    await expect(page.getByRole('treeitem', { level: 1 })).toHaveText([/^project~1$/])
    await chat.listed('paint-gate').click()
    await chat.transcript.waitFor()
    await app.command('mergeWorktree')
    await dialog.getByRole('combobox', { name: 'Into' }).selectOption('main')
    await dialog.getByRole('checkbox').check()
  })
  await chat.button('Merge and remove').click()
  await expect(dialog).toBeHidden()
  expect([existsSync(worktree), written('project/gate.txt')]).toEqual([false, 'Green'])
  expect(git(box.project, 'branch')).toBe('* main\n  next\n')

  app = await launch()
  chat = chatIn(app)
  await expect(chat.transcript).toContainText('Paint the gate')
  await expect(app.page.getByRole('treeitem', { level: 1 })).toHaveText([/^project~1$/])
  await expect(app.page.getByText(/no longer exists|missing|paint-gate/)).toHaveCount(0)
  await chat.exchange('And the fence')
  expect(lastRequest()).toContain('Paint the gate')
})

test('a merge is carried through when Rejoin ends during its hook', async ({ box, launch }) => {
  const { git, hook } = createRepository(box, { 'a.txt': 'a\n' })
  const cwd = `${box.project}.worktrees/project-fix`
  git('worktree', 'add', '-b', 'fix', cwd)
  for (const folder of [cwd, box.project]) git('-C', folder, 'commit', '--allow-empty', '-m', folder)
  hook('pre-merge-commit', 'touch "$HOME/started"; while [ -e "$HOME/started" ]; do sleep 0.1; done; echo Passed')
  trustInRejoin(box.home, ['claude'], [box.project, cwd])
  const { sessionId } = writers.claude(box.home, { cwd, turns: [{ prompt: 'Fix it', steps: [{ say: 'Done.' }] }] })
  const app = await launch({ args: [`rejoin://session/${sessionId}`] })
  await expect(app.page.getByRole('treeitem', { name: /Fix it/ })).toBeVisible()
  await expect(chatIn(app).transcript).toContainText('Done.')
  await expect.poll(async () => (await app.call('sessions.list')).value.upserts[0]?.worktree).toBeTruthy()
  await app.command('mergeWorktree')
  await chatIn(app).button('Merge and remove').click()
  await expect.poll(() => existsSync(join(box.home, 'started'))).toBe(true)
  await app.close()
  rmSync(join(box.home, 'started'))
  const outcome = () => [git('log', '-1', '--format=%s'), existsSync(join(box.project, '.git/MERGE_HEAD'))]
  await expect.poll(outcome).toEqual(["Merge branch 'fix'", false])
})
