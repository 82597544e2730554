/** Another machine in the window, over a real sshd and with the real adapters. */
import { execFileSync, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { chmodSync, existsSync, globSync, readFileSync, statSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expectAccessible } from '../support/accessibility.ts'
import { chatIn } from '../support/chat.ts'
import { addMachine, expect, startThere, test } from '../support/far-machine.ts'
import { launchApp } from '../support/launch.ts'
import { gate } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'
import { allWriters } from '../support/writers/index.ts'

const promptsTo = (model, text: string) =>
  model.requests.filter(({ prompt, wantsTitle }) => !wantsTitle && prompt?.includes(text))

test('a machine is added, worked on and removed', async ({ model, box, far, sshd, launch }) => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: far.project, env: far.env, encoding: 'utf8' })
  far.write('.gitconfig', '[user]\nname = test\nemail = test@example.com\n')
  far.write('project/goat-shed.txt', 'Empty\n')
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-m', 'Start'],
  ])
    git(...args)
  chmodSync(box.write('../bin/code', '#!/bin/sh\necho "$@" > "$HOME/editor"\n'), 0o755)
  sshd.allowKey('open sesame')
  sshd.introduceTo(box, { known: false })
  model.add({ when: 'Fill', steps: [{ shell: 'echo Goat > goat-shed.txt', approval: true }, { text: 'Filled.' }] })
  const app = await launch()
  const { page } = app
  const question = page.getByRole('dialog', { name: 'Connecting to dev' })
  async function unlock() {
    await expect(question).toContainText('passphrase')
    await question.getByLabel('Answer').fill('open sesame')
    await page.keyboard.press('Enter')
  }

  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('button', { name: 'Machines' }).click()
  await expect(page.locator('datalist option')).toHaveText(['dev'])
  await page.getByRole('combobox', { name: 'SSH name' }).fill('dev')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(question).toContainText('key fingerprint is SHA256:')
  await question.getByRole('button', { name: 'Yes, connect' }).click()
  await unlock()
  await expect(page.getByRole('listitem', { name: 'dev' })).toContainText('Connected')
  await page.keyboard.press('Escape')

  const chat = await startThere(app, 'claude')
  await chat.message.pressSequentially('Fill @goatsh')
  await page.getByRole('option', { name: 'goat-shed.txt', approval: true }).click()
  await page.locator('input[type=file]').setInputFiles(box.write('feed list.txt', 'Hay'))
  await expect(page.getByRole('list', { name: 'Attachments' })).toContainText('feed list.txt')
  await chat.message.press('Enter')
  await chat.answer(/^Yes/)
  await chat.finished('Filled.')
  const [sent] = /[^"\s]*\.rejoin\/data\/attachments\/[\w-]+/.exec(JSON.stringify(promptsTo(model, 'Fill')[0].body))
  expect(readFileSync(join(sent.replace(/^.*file:\/\//, ''), 'feed list.txt'), 'utf8')).toBe('Hay')

  await app.command('showChanges')
  await expect(page.getByRole('main')).toContainText('Goat')
  await app.command('undoTurn')
  await chat.button('Restore files').click()
  await expect.poll(() => git('status', '--short')).toBe('')

  await app.command('openEditor')
  await expect
    .poll(() => existsSync(join(box.home, 'editor')) && readFileSync(join(box.home, 'editor'), 'utf8'))
    .toBe(`--folder-uri vscode-remote://ssh-remote+dev${far.project}\n`)
  await app.command('copyResumeCommand')
  await expect.poll(app.clipboard).toMatch(/^ssh -t -- dev .*claude --resume/)
  await app.command('copyLink')
  await expect.poll(app.clipboard).toMatch(/&machine=dev$/)
  const link = await app.clipboard()
  await expect.poll(async () => (await app.shown()).tray[0]).toMatch(/· Claude Code · dev$/)

  await app.command('usage')
  await page.getByRole('combobox', { name: 'Machine' }).selectOption('dev')
  await expect(page.getByRole('main')).toContainText('project')
  await app.launchAgain(link.replace('=dev', '=other'))
  await expect(page.getByRole('alert')).toContainText('other')
  await app.launchAgain(link)
  await expect(chat.transcript).toContainText('Filled.')
  await app.command('search')
  await page.keyboard.type('filled')
  await expect(page.getByRole('listbox').getByRole('option').first()).toContainText('dev · project')
  await page.keyboard.press('Escape')

  await app.command('settings')
  await page.getByRole('button', { name: 'Machines' }).click()
  await chat.button('Remove dev').click()
  await chat.button('Remove').click()
  await unlock()
  await expect(page.getByRole('listitem', { name: 'dev' })).toBeHidden()
  expect([existsSync(join(far.home, '.rejoin')), sshd.hostPid()]).toEqual([false, undefined])
  await expect(chat.listed('Fill')).toBeHidden()
  expect(() => execFileSync('grep', ['-rq', 'open sesame', box.home])).toThrow()
})

for (const agent of ['claude', 'codex']) {
  test(`${agent}: a turn outlives the link, and the app`, async ({ model, box, far, sshd, launch }) => {
    addMachine(box)
    const [middle, end] = [gate(), gate()]
    model.add({
      when: 'Plough',
      steps: [
        { text: ['First furrow. ', middle.opened, 'Second furrow.'], shell: 'touch ploughed', approval: true },
        { text: ['Resting. ', end.opened, 'Done.'] },
      ],
    })
    let app = await launch()
    let chat = await startThere(app, agent)
    const away = async (meanwhile?: () => unknown) => {
      sshd.reachable = false
      sshd.cut()
      await expect(app.page.getByRole('navigation')).toContainText('Offline')
      await meanwhile?.()
      sshd.reachable = true
      await expect(app.page.getByRole('navigation')).not.toContainText('Offline')
    }

    await chat.send('Plough')
    await expect(chat.transcript).toContainText('First furrow.')
    await chat.send('Then sow')
    await expect(chat.queue).toHaveCount(1)
    await away(async () => {
      middle.open()
      await chat.send('Not now')
      await expect(chat.message).toHaveValue('Not now')
      await app.command('search')
      await app.page.keyboard.type('furrow')
      await expect(app.page.getByRole('dialog')).toContainText('dev could not be searched')
      await app.page.keyboard.press('Escape')
    })
    await expect(chat.request).toBeVisible()
    await away()
    await chat.answer(/^Yes/)
    await expect(chat.transcript).toContainText('Resting.')

    await app.answer({ button: 'Cancel' })
    await app.electron.evaluate(({ app: own }) => own.quit())
    await expect
      .poll(async () => (await app.shown()).messages)
      .toEqual(['A session on another machine keeps working after you quit.'])
    await app.close()
    end.open()
    await expect.poll(() => promptsTo(model, 'Then sow').length).toBe(1)
    sshd.reachable = false
    app = await launch()
    chat = chatIn(app)
    await expect(app.page.getByRole('main')).toContainText('dev is offline')
    sshd.reachable = true
    await chat.finished('You said: Then sow')
    const text = await chat.transcript.innerText()
    expect(['First furrow. Second furrow.', 'Resting. Done.'].map((part) => text.split(part).length)).toEqual([2, 2])
    await expect(chat.message).toHaveValue('Not now')
    expect([existsSync(join(far.project, 'ploughed')), promptsTo(model, 'Not now').length]).toEqual([true, 0])
  })
}

test('a message is sent once or comes back, wherever the link or the host fails', async ({
  model,
  box,
  sshd,
  launch,
}) => {
  addMachine(box)
  const app = await launch()
  const chat = await startThere(app, 'claude')
  await expect(chat.option('Mode')).toBeVisible()
  await chat.message.fill('Hello')
  Object.assign(sshd, { reachable: false, cutAt: sshd.crossed.there + 150 })
  await chat.message.press('Enter')
  await expect(app.page.getByRole('main')).toContainText('The link went as this was sent')
  await expect(chat.option('Machine')).toBeEnabled()
  await app.page.reload()
  await chat.button('New session').first().click()
  await expect(app.page.getByRole('list', { name: 'On its way' })).toHaveText('Hello')
  sshd.reachable = true
  await expect(chat.message).toHaveValue('Hello')
  await chat.message.press('Enter')
  await chat.finished('You said: Hello')

  await chat.message.fill('Lost on the way')
  sshd.cutAt = sshd.crossed.there + 150
  await chat.message.press('Enter')
  await expect(chat.composer).toContainText('before the message arrived')
  await expect(chat.message).toHaveValue('Lost on the way')

  sshd.isDeaf = true
  await chat.send('Arrived unconfirmed')
  await expect.poll(() => promptsTo(model, 'Arrived').length).toBe(1)
  sshd.isDeaf = false
  sshd.cut()
  await chat.finished('You said: Arrived unconfirmed')
  await expect(chat.message).toHaveValue('')

  model.add({ when: 'Ramble', steps: [{ text: ['On and on', gate().opened] }] })
  await chat.send('Ramble')
  await expect(chat.transcript).toContainText('On and on')
  await chat.send('Queued behind it')
  await expect(chat.queue).toHaveCount(1)
  process.kill(sshd.hostPid(), 'SIGKILL')
  await expect(chat.message).toHaveValue('Queued behind it')
  await chat.message.press('Enter')
  await chat.finished('Queued behind it')
  await expect.poll(() => ['Lost on', 'Queued behind'].map((text) => promptsTo(model, text).length)).toEqual([0, 1])
})

test('a machine that is removed in mid-turn gives its queue back, and sends none of it', async ({
  model,
  box,
  sshd,
  launch,
}) => {
  addMachine(box)
  const rest = gate()
  model.add({ when: 'Ramble', steps: [{ text: ['On and on', rest.opened] }] })
  const app = await launch()
  const chat = await startThere(app, 'claude')
  await chat.send('Ramble')
  await expect(chat.transcript).toContainText('On and on')
  await chat.send('Queued')
  await expect(chat.queue).toHaveCount(1)
  const host = sshd.hostPid()
  expect((await app.call('machines.remove', { name: 'dev' })).problem.key).toBe('machines.removeBusy')
  expect((await app.call('machines.list')).value.states[0][1].kind).toBe('online')
  await app.call('machines.remove', { name: 'dev', leaveFiles: true })
  rest.open()
  await app.call('machines.add', { name: 'dev' })
  await chat.finished('On and on')
  await expect(chat.message).toHaveValue('Queued')
  expect([promptsTo(model, 'Queued').length, sshd.hostPid()]).toEqual([0, host])
})

test('two computers share one host, over ssh or a command of their own', async ({ model, box, far, sshd, launch }) => {
  addMachine(box)
  model.add({ when: 'Build', steps: [{ shell: 'touch built', approval: true }, { text: 'Built.' }] })
  const first = await startThere(await launch(), 'claude')
  await first.send('Build')
  await expect(first.request).toBeVisible()

  const other = createSandbox({ agents: false })
  const variables = Object.entries({ ...far.env, SHELL: '' }).map((pair) => pair.join('='))
  addMachine(other, { name: 'box', command: { command: 'env', args: ['-i', ...variables] } })
  const app = await launchApp(other)
  try {
    const second = chatIn(app)
    await second.listed('Build').click()
    await second.answer(/^Yes/)
    await second.finished('Built.')
    await second.exchange('From the other')
    await first.finished('You said: From the other')
    expect((await app.call('machines.remove', { name: 'box' })).problem.key).toBe('machines.removeShared')
    expect(sshd.hostPid()).toBeDefined()
  } finally {
    await app.close()
    other.remove()
  }
})

test('the host gives way to another version only when it is free, and ends when it is idle', async ({
  model,
  box,
  far,
  sshd,
  launch,
}) => {
  addMachine(box, { name: 'dev' }, { idleMinutes: 0.02 })
  const rest = gate()
  model.add({ when: 'Ramble', steps: [{ text: ['On and on', rest.opened] }] })
  let app = await launch()
  const chat = await startThere(app, 'claude')
  await chat.send('Ramble')
  await expect(chat.transcript).toContainText('On and on')
  const [entry] = globSync(join(far.home, '.rejoin/app-*/out/main/far.js'))
  const linkAnotherVersion = () =>
    spawnSync(process.execPath, [entry, 'says', 'link', 'other', 'laptop', 'join'], {
      env: { ...far.env, SHELL: '' },
      encoding: 'utf8',
    }).stdout
  const first = sshd.hostPid()
  expect(statSync(join(far.home, '.rejoin/run', hostname())).mode & 0o777).toBe(0o700)
  await app.close()
  expect(linkAnotherVersion()).toContain('"refusal":"busy"')
  rest.open()
  await expect.poll(sshd.hostPid).toBeUndefined()

  expect(linkAnotherVersion()).toContain('"instance"')
  const other = sshd.hostPid()
  app = await launch()
  await chatIn(app).finished('On and on')
  expect([first, other, undefined]).not.toContain(sshd.hostPid())
  expect(linkAnotherVersion()).toContain('"refusal":"shared"')
})

test('a large image crosses the link only when it is opened', async ({ box, far, sshd, launch }) => {
  const images = [1000, 2_000_000].map((size) => ({
    mimeType: 'image/png',
    data: randomBytes(size).toString('base64'),
  }))
  const turns = [{ prompt: 'Compare these', images, steps: [{ say: 'Alike.' }] }]
  allWriters.claude(far.home, { cwd: far.project, title: 'Two pictures', turns })
  sshd.introduceTo(box)
  addMachine(box)
  const chat = chatIn(await launch())
  await chat.listed('Two pictures').click()
  const thumbnails = chat.transcript.getByRole('button', { name: 'Image' })
  await expect(thumbnails.first().locator('img')).toBeAttached()
  await expect(thumbnails.last()).toBeEnabled()
  expect(sshd.crossed.back).toBeLessThan(1_000_000)
  await thumbnails.last().click()
  await expect(chat.page.getByRole('dialog').locator('img')).toBeAttached()
  expect(sshd.crossed.back).toBeGreaterThan(2_000_000)
})
