/** dsh in the built app and on the command line, against the stand-in. */
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { listStore, projectKey } from './support/dsh/files.ts'
import { takeLock } from './support/dsh/session.ts'
import { appCommand, projectFolder } from './support/launch.ts'
import { gate } from './support/model.ts'
import { trustInRejoin } from './support/trust.ts'
import { writers } from './support/writers/index.ts'

const delegation = { subagent: 'Count the files', title: 'Counting', steps: [{ say: 'There are three.' }] }
const turns = [{ prompt: 'Survey the project', steps: [delegation, { say: 'Surveyed.' }] }]
const foldersIn = (box) => Array.from(listStore(join(box.home, '.dsh')).values(), ({ header }) => header.cwd)

test('dsh: stream, approve, reject, stop, disconnect, restart and carry on', async ({ model, box, launch }) => {
  const rest = gate()
  const made = (name: string) => existsSync(join(box.project, name))
  const plan = [{ content: 'Polish the greeting', status: 'in_progress' as const }]
  box.write('project/greeting.txt', 'helo\n')
  model.add(
    { when: 'Greet me', steps: [{ think: 'A greeting.', text: ['Good morning', rest.opened, ', **friend**.'] }] },
    { when: 'Build it', steps: [{ shell: 'touch built.txt', approval: true }, { text: 'It is built.' }] },
    { when: 'Break it', steps: [{ shell: 'touch broken.txt', approval: true }] },
    { when: 'Fix it', steps: [{ plan }, { edit: 'greeting.txt', from: 'helo', to: 'hello' }, { text: 'Fixed.' }] },
    { when: 'Ramble', steps: [{ text: ['On and on', gate().opened] }] },
  )
  let chat = chatIn(await launch())
  await chat.prepare('dsh', box.project)
  await chat.button('Trust this folder').click()
  await expect(chat.option('Mode')).toHaveValue('workspace-write')
  await chat.option('Model').selectOption({ label: 'deepseek-v4-pro' })

  await test.step('tokens show before dsh has committed them, and only once afterwards', async () => {
    await chat.send('Greet me')
    await expect(chat.transcript).toContainText('Good morning')
    rest.open()
    await chat.finished('Good morning, friend.')
    await expect(chat.transcript.getByText('Good morning')).toHaveCount(1)
    await expect(chat.transcript.getByText('Greet me')).toHaveCount(1)
  })

  await test.step('a request names its command, and outlives a reload', async () => {
    await chat.send('Build it')
    await expect(chat.request).toContainText('touch built.txt')
    await chat.page.reload()
    await chat.answer(/^Allow once/)
    await chat.finished('It is built.')
    await chat.send('Break it')
    await chat.answer(/^Reject/)
    await chat.finished('Rejected')
    expect([made('built.txt'), made('broken.txt')]).toEqual([true, false])
  })

  await test.step('what only the log has is shown', async () => {
    await chat.send('Fix it')
    await chat.finished('Fixed.')
    await expect(chat.page.getByRole('main')).toContainText('Polish the greeting')
    await chat.transcript
      .getByRole('button', { name: /greeting\.txt/ })
      .first()
      .click()
    await expect(chat.transcript).toContainText(/helo.*hello/s)
  })

  await chat.stopAndDisconnect()
  chat = chatIn(await launch())

  await test.step('after a restart it is listed, with its history and its model', async () => {
    await chat.listed('Greet me').click()
    await expect(chat.transcript).toContainText(/Fixed\..*On and on.*Stopped/s)
    await chat.exchange('Still there')
    await expect(chat.transcript.getByText('On and on')).toHaveCount(1)
    await expect(chat.option('Mode')).toHaveValue('workspace-write')
    await expect(chat.option('Model')).toHaveValue('["deepseek-official","deepseek-v4-pro"]')
  })
})

test('dsh: a moved folder is located and repaired, and an old dsh is refused', async ({ box, launch }) => {
  const old = join(box.home, '旧项目')
  const session = writers.dsh(box.home, { cwd: old, turns })
  writers.claude(box.home, { cwd: old, title: 'A neighbour', turns: [{ prompt: 'Hi', steps: [{ say: 'Hello.' }] }] })
  trustInRejoin(box.home, ['dsh'], [box.project])
  let app = await launch({ env: { DSH_STAND_IN_VERSION: '0.2.0-rc.1' } })
  let chat = chatIn(app)
  const dialog = (name: string) => app.page.getByRole('dialog', { name })
  await chat.listed('Survey the project').click()

  await test.step('it is followed as a terminal writes it', async () => {
    await expect(chat.transcript).toContainText('Surveyed.')
    session.append({ prompt: 'One more thing', steps: [{ say: 'Appended.' }] })
    await expect(chat.transcript).toContainText('Appended.')
  })

  await test.step('doctor reports the version and the folder', async () => {
    await app.command('doctor')
    await expect(dialog('Doctor')).toContainText('dsh 0.2.0-rc.1 is too old', { timeout: 30_000 })
    await expect(dialog('Doctor')).toContainText(`The folder of one session is gone: ${old}`)
    await expectAccessible(app.page)
    await app.page.keyboard.press('Escape')
  })

  await test.step('nothing moves until the plan is confirmed, nor while dsh has the session open', async () => {
    const release = await takeLock(dirname(session.path), session.sessionId)
    await app.answer({ folder: box.project })
    await app.page.getByRole('main').getByRole('button', { name: 'Locate folder' }).first().click()
    await expect(dialog('Move sessions')).toContainText('2 sessions will be moved')
    await expectAccessible(app.page)
    await chat.button('Move sessions').click()
    await expect(dialog('Move sessions').getByRole('alert')).toContainText('is open in dsh')
    await chat.button('Locate for other agents only').click()
    await expect(app.page.getByText('Folder missing')).toBeHidden()
    expect(foldersIn(box)).toEqual([old, old])
    await release()
    await app.command('doctor')
    await chat.button('Finish repair').click({ timeout: 30_000 })
    await expect(dialog('Move sessions')).toContainText('2 sessions will be moved')
    await chat.button('Move sessions').click()
    await expect(dialog('Move sessions')).toContainText('Moved and verified 2 sessions')
    await chat.button('Done').click()
    await dialog('Doctor').getByRole('button', { name: 'Close' }).click()
    expect(foldersIn(box)).toEqual([box.project, box.project])
  })

  await test.step('the old dsh is refused with the upgrade command, and the draft is kept', async () => {
    await chat.send('Carry on')
    await expect(chat.composer.getByRole('alert')).toContainText('npm install -g @deepseek-ai/dsh@latest')
    await expect(chat.message).toHaveValue('Carry on')
  })

  app = await launch()
  chat = chatIn(app)
  await chat.listed('Survey the project').click()
  await chat.exchange('Carry on')
  await chat.transcript.getByRole('button', { name: /Counting/ }).click()
  await expect(chat.transcript).toContainText('There are three.')
})

test.describe('on the command line', () => {
  test.use({ sandboxOptions: { agents: false } })

  test('doctor finds a bucket that was renamed by hand, and repair mends it', ({ box }) => {
    const { command, env } = appCommand(box, { env: { ELECTRON_RUN_AS_NODE: '1' } })
    const rejoin = (...args: string[]) =>
      spawnSync(command, [join(projectFolder, 'out/main/cli.js'), ...args], { env, cwd: box.home, encoding: 'utf8' })
    const [old, moved] = [join(box.home, 'my app'), join(box.home, 'renamed')]
    const { path } = writers.dsh(box.home, { cwd: old, turns })
    const original = readFileSync(path)
    const bucket = join(path, '../../..', projectKey(moved))
    renameSync(join(path, '../..'), bucket)

    expect(rejoin('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining(`rejoin repair '${old}' `) })
    expect(rejoin('repair', old, moved)).toMatchObject({ status: 1, stderr: expect.stringContaining('does not exist') })
    mkdirSync(moved)
    expect(rejoin('repair', 'my app', 'renamed').stdout).toMatch(/2 sessions will be moved.*Nothing was changed/s)
    expect(readFileSync(path.replace(projectKey(old), projectKey(moved)))).toEqual(original)

    const repaired = rejoin('repair', 'my app', 'renamed', '--yes')
    expect(repaired).toMatchObject({ status: 0, stdout: expect.stringContaining('Moved and verified 2 sessions') })
    expect(foldersIn(box)).toEqual([moved, moved])
    const report = rejoin('doctor', '--json')
    expect([report.status, JSON.parse(report.stdout).findings]).toEqual([0, []])
  })
})
