import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'

test.use({ sandboxOptions: { asking: true } })

test('a turn is undone, shell effects included, the agent is told, and a fork offers the same', async ({
  model,
  box,
  launch,
}) => {
  const read = (name: string) => existsSync(join(box.project, name)) && readFileSync(join(box.project, name), 'utf8')
  const git = (...args: string[]) => execFileSync('git', args, { cwd: box.project, env: box.env })
  for (const [name, text] of Object.entries({ 'cart.js': 'total\n', 'notes.md': 'notes\n', '.gitignore': '.env\n' }))
    box.write(`project/${name}`, text)
  git('init', '-q')
  git('add', '-A')
  box.write('project/cart.js', 'total\nnot committed\n')
  model.add({
    when: 'Tidy up',
    steps: [{ shell: 'echo tidy > cart.js; rm notes.md; echo 1 | tee new.js > .env' }, { text: 'Tidied.' }],
  })
  let chat = chatIn(await launch())
  await chat.prepare('claude', box.project)
  await chat.exchange('Hello')
  await chat.send('Tidy up')
  await chat.answer('Yes')
  await chat.finished('Tidied.')
  await expect(chat.transcript.getByRole('button', { name: '3 files changed' })).toBeVisible()
  box.write('project/new.js', 'edited since\n')

  const app = await launch()
  chat = chatIn(app)
  const dialog = chat.page.getByRole('dialog')
  await chat.button('Undo turn').click()
  await expect(dialog.getByRole('checkbox', { name: /new\.js.*Changed since/ })).not.toBeChecked()
  await expect(dialog.getByRole('group', { name: 'Not covered' })).toContainText('.env')
  await chat.button('Restore files').click()
  await expect(chat.transcript).toContainText('You restored 2 files')
  expect(['cart.js', 'notes.md', 'new.js'].map(read)).toEqual(['total\nnot committed\n', 'notes\n', 'edited since\n'])

  await chat.exchange('Try again')
  expect(JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)).toContain(
    String.raw`cart.js\": put back`,
  )
  await chat.button('Disconnect').click()
  await expect(chat.button('Connect')).toBeVisible()
  await expect(chat.transcript).not.toContainText('put back')

  await chat.button('Undo restore').click()
  await chat.button('Restore files').click()
  await expect.poll(() => read('notes.md')).toBe(false)
  await expect(chat.transcript).toContainText('You undid the restore of 2 files')
  await app.command('undoTurn')
  await expect(dialog).toContainText('notes.md')
  await chat.button('Cancel').click()

  await chat.transcript.getByText('Tidy up', { exact: true }).hover()
  await chat.transcript.getByRole('button', { name: 'Edit in a fork' }).nth(1).click()
  await expect(dialog).toContainText('notes.md')
  await chat.button('Restore files').click()
  await expect(chat.message).toHaveValue('Tidy up')
  await expect.poll(() => read('cart.js')).toBe('total\nnot committed\n')
})

test('says that a command which outlives its turn is not covered, also after a restart', async ({
  model,
  box,
  launch,
}) => {
  const serve = { shell: 'echo a > made; sleep 60', approval: true, background: true }
  model.add({ when: 'Serve', steps: [serve, { text: 'Serving.' }] })
  const chat = chatIn(await launch())
  await chat.prepare('codex', box.project)
  await chat.send('Serve')
  await chat.answer(/^Yes, proceed/)
  await chat.finished('Serving.')
  await chat.button('Undo turn').waitFor()
  const { page, button } = chatIn(await launch())
  await button('Undo turn').click()
  await expect(page.getByRole('group', { name: 'Not covered' })).toContainText('A command was still running')
})
