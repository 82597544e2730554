/** Links, the tray, notifications, quitting and crashes, with the real Claude Code. */
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { dataFolderOf, projectFolder } from './support/launch.ts'
import { gate } from './support/model.ts'
import { runClaude } from './support/terminal-session.ts'

test.use({ sandboxOptions: { asking: true } })

const transcript = ({ page }) => page.getByRole('log', { name: 'Transcript' })
const composer = ({ page }) => page.getByRole('textbox', { name: 'Message' })
const railRow = ({ page }, title) => page.getByRole('treeitem').filter({ hasText: title })
const shown = (app, what) => expect.poll(async () => (await app.shown())[what])
const inWindow = (app, method, ...args) =>
  app.electron.evaluate(
    ({ BrowserWindow }, [name, ...rest]) => BrowserWindow.getAllWindows()[0][name](...rest),
    [method, ...args],
  )
const clickTray = (app, label) =>
  app.electron.evaluate(
    (_, start) => globalThis.native.trayMenu.items.find((item) => item.label.startsWith(start)).click(),
    label,
  )

async function send(app, text) {
  await composer(app).fill(text)
  await composer(app).press('Enter')
}

test('lives in the tray: links, notifications, unread marks and quitting', async ({ box, model, launch }) => {
  const older = await runClaude(box, 'R&D notes\n<b>第二行</b>')
  const newer = await runClaude(box, 'Tidy the imports')
  const netLog = join(box.root, 'net-log.json')
  const app = await launch({
    args: [`rejoin://session/${older}`, `--log-net-log=${netLog}`],
    env: { LANG: 'en_US.UTF-8' },
  })

  await test.step('links and ids only show a session', async () => {
    await expect(transcript(app)).toContainText('R&D notes')
    await app.launchAgain(newer)
    await expect(transcript(app)).toContainText('You said: Tidy the imports')
    await app.launchAgain('rejoin://session/no-such-id')
    await expect(app.page.getByRole('alert').filter({ hasText: 'No session with the id “no-such-id”' })).toBeVisible()
    // This is how macOS delivers a link.
    await app.electron.evaluate((electron) =>
      electron.app.emit('open-url', { preventDefault() {} }, 'rejoin://session/..%2Fa'),
    )
    await expect(app.page.getByRole('alert').filter({ hasText: 'is not a link to a session' })).toBeVisible()
    await app.command('copyLink')
    await expect.poll(app.clipboard).toBe(`rejoin://session/${newer}?agent=claude`)
    const file = join(box.home, '导出 copy.md')
    await app.answer({ file })
    await app.command('export')
    await expect(() => expect(readFileSync(file, 'utf8')).toContain('You said: Tidy the imports')).toPass()
    expect(await app.call('chat.states')).toEqual({ value: [] })
  })

  await test.step('a terminal turn out of view is unread, and moves up in the tray', async () => {
    const actions = ['Open Rejoin', 'New session', 'Search', 'Quit']
    await shown(app, 'tray').toEqual([
      'Tidy the imports · Claude Code',
      expect.stringMatching(/^R&&D notes/),
      ...actions,
    ])
    await runClaude(box, 'One more thing', older)
    await expect(railRow(app, 'R&D notes')).toHaveAccessibleName(/Unread/)
    await shown(app, 'tray').toEqual([expect.stringMatching(/^R&&D/), 'Tidy the imports · Claude Code', ...actions])
    expect((await app.shown()).notifications).toEqual([])
  })

  const [asking, finishing, never] = [gate(), gate(), gate()]
  model.add({
    when: 'Tidy the imports',
    steps: [
      { text: ['Thinking ', asking.opened], shell: 'touch made.txt' },
      { text: ['Nearly ', finishing.opened, 'there.'] },
    ],
  })
  const notice = (body) => ({ title: 'Tidy the imports', body: `Claude Code ${body}` })

  await test.step('a turn goes on with the window closed, and calls the user back', async () => {
    // The same words again, since the agent titles the session after them.
    await send(app, 'Tidy the imports')
    await expect(transcript(app)).toContainText('Thinking')
    await inWindow(app, 'close')
    await expect.poll(() => inWindow(app, 'isVisible')).toBe(false)
    asking.open()
    await shown(app, 'notifications').toEqual([notice('is waiting for you.')])
    await shown(app, 'tray').toContain('Tidy the imports · Claude Code · Waiting for you')
    await app.electron.evaluate(() => globalThis.native.notifications[0].emit('click'))
    await app.page
      .getByRole('button', { name: /^(Allow|Yes)/ })
      .first()
      .click()
    await expect(transcript(app)).toContainText('Nearly')

    await clickTray(app, 'R&&D')
    await expect(transcript(app)).toContainText('One more thing')
    await expect(railRow(app, 'R&D notes')).not.toHaveAccessibleName(/Unread/)
    finishing.open()
    await shown(app, 'notifications').toEqual([notice('is waiting for you.'), notice('finished its turn.')])
    await expect(railRow(app, 'Tidy the imports')).toHaveAccessibleName(/Unread/)

    await inWindow(app, 'close')
    await app.launchAgain()
    await expect.poll(() => inWindow(app, 'isVisible')).toBe(true)
  })

  await test.step('quitting during a turn asks first', async () => {
    model.add({ when: 'Go on', steps: [{ text: ['Going ', never.opened] }] })
    await send(app, 'Go on for ever')
    await expect(transcript(app)).toContainText('Going')
    // Until the agent's log has it, the message is the user's, and quitting may keep it as a draft.
    await expect.poll(async () => (await app.call('chat.states')).value.flatMap(({ messages }) => messages)).toEqual([])
    await clickTray(app, 'Quit')
    await shown(app, 'messages').toEqual(['A session is still working. Quit anyway?'])
    await expect(app.page.getByRole('button', { name: 'Stop' })).toBeVisible()
    await app.answer({ button: 'Quit' })
    await clickTray(app, 'Quit')
    expect(await app.exited).toEqual([0, null])
  })

  await test.step('nothing went to the network, and no conversation to the data folder', () => {
    expect(JSON.parse(readFileSync(netLog, 'utf8')).events.filter(({ params }) => params?.url)).toEqual([])
    const files = readdirSync(dataFolderOf(box), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    )
    const words = ['Tidy the imports', 'Go on for ever', 'Nearly']
    const telling = files.filter(({ parentPath, name }) => {
      const bytes = readFileSync(join(parentPath, name))
      return words.some((word) => bytes.includes(word) || bytes.includes(word, 0, 'utf16le'))
    })
    expect(files.map(({ name }) => name)).toContain('window.json')
    expect(telling).toEqual([])
  })
})

test('keeps the window, the session and the draft through crashes', async ({ box, model, launch }) => {
  const id = await runClaude(box, 'Remember me')
  let app = await launch({ args: [id] })
  const saved = (name) => () => readFileSync(join(dataFolderOf(box), name), 'utf8')
  const bounds = { x: 40, y: 60, width: 900, height: 640 }
  await composer(app).fill('Half a thought')
  await inWindow(app, 'setBounds', bounds)
  await app.command('zoomIn')
  await expect.poll(saved('window.json')).toContain('"width": 900')
  await expect.poll(() => app.call('drafts.get', `claude:${id}`)).toMatchObject({ value: { text: 'Half a thought' } })

  // Playwright loses a page that crashed, so the new one is read through the main process.
  const inPage = (script) =>
    app.electron.evaluate(({ webContents }, code) => {
      const [contents] = webContents.getAllWebContents()
      return contents.isCrashed() || contents.isLoading() ? '' : contents.executeJavaScript(code)
    }, script)
  process.kill(
    await app.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getOSProcessId()),
    'SIGKILL',
  )
  await app.page.waitForEvent('crash')
  await expect.poll(() => inPage('document.body.innerText')).toContain('The window crashed (killed)')
  await expect.poll(() => inPage('document.querySelector("textarea")?.value')).toBe('Half a thought')

  await app.kill()
  app = await launch()
  await expect(transcript(app)).toContainText('Remember me')
  await expect(composer(app)).toHaveValue('Half a thought')
  expect(await inWindow(app, 'getBounds')).toEqual(bounds)
  expect(await app.page.evaluate(() => devicePixelRatio)).toBeCloseTo(Math.sqrt(1.2))

  await test.step('a draft that cannot be saved is not lost in silence', async () => {
    const drafts = join(dataFolderOf(box), 'drafts')
    const temporary = join(drafts, `${readdirSync(drafts)[0]}.tmp`)
    // Every write to this device fails as on a full disk.
    symlinkSync('/dev/full', temporary)
    await composer(app).fill('A whole thought')
    await expect(app.page.getByRole('alert').filter({ hasText: 'The disk is full' })).toBeVisible()
    mkdirSync(temporary)
    await app.electron.evaluate((electron) => electron.app.quit())
    await shown(app, 'messages').toEqual([expect.stringContaining('is not saved')])
    rmdirSync(temporary)

    app = await launch({ args: ['--hidden'] })
    await shown(app, 'tray').toContain('Remember me · Claude Code')
    expect(await inWindow(app, 'isVisible')).toBe(false)
    await clickTray(app, 'Open Rejoin')
    await expect(composer(app)).toHaveValue('A whole thought')
  })

  await test.step('a draft whose session is gone comes back under New session', async () => {
    await app.call('drafts.set', { key: 'claude:deleted', draft: { text: 'A stray thought' } })
    await app.command('newSession')
    await expect(app.page.getByRole('alert').filter({ hasText: 'can no longer be found' })).toBeVisible()
    await expect(composer(app)).toHaveValue('A stray thought')
  })

  await test.step('the page can reach nothing but its contract', async () => {
    const script = box.write('project/run me.sh', `#!/bin/sh\ntouch "${box.root}/ran"`)
    chmodSync(script, 0o755)
    const refused = { problem: { key: 'desktop.refusedCall' } }
    expect(await app.call('constructor')).toMatchObject(refused)
    expect(await app.call('drafts.set', { key: 1 })).toMatchObject(refused)
    for (const link of [`file://${script}`, 'javascript:alert(1)', `rejoin://session/${id}`, 'https://example.com/a']) {
      await app.call('system.openLink', link)
    }
    await app.call('system.openPath', { path: 'run me.sh', cwd: box.project })
    expect(await app.shown()).toMatchObject({ links: ['https://example.com/a'], revealed: [script] })

    writeFileSync(join(box.bin, 'editor'), '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/opened"', { mode: 0o755 })
    await app.call('settings.save', { editor: 'editor --goto {file}:{line}' })
    await app.call('system.openPath', { path: '~/project/run me.sh', cwd: '/', line: 7 })
    await expect(() => expect(readFileSync(join(box.home, 'opened'), 'utf8')).toBe(`--goto\n${script}:7\n`)).toPass()
    expect(existsSync(join(box.root, 'ran'))).toBe(false)

    const fromAnotherWindow = await app.electron.evaluate(
      async ({ BrowserWindow }, preload) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } })
        await other.loadURL('data:text/html,')
        return other.webContents.executeJavaScript('rejoin.call("app.boot")').finally(() => other.destroy())
      },
      join(projectFolder, 'out/preload/index.cjs'),
    )
    expect(fromAnotherWindow).toMatchObject(refused)

    const request = app.electron.evaluate(({ net }, url) => net.fetch(url), model.url)
    await expect(request).rejects.toThrow('ERR_NAME_NOT_RESOLVED')

    const address = app.page.url()
    const reach = await app.page.evaluate((file) => {
      location.href = file
      return [window.open(file), typeof require, typeof process]
    }, `file://${script}`)
    expect(reach).toEqual([null, 'undefined', 'undefined'])
    await expect.poll(() => inPage('location.href')).toBe(address)
  })
})
