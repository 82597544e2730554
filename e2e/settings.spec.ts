/** A first run, from a machine with nothing on it to a chat, and the settings on the way. */
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parse } from 'jsonc-parser'
import manifest from '../tools/package.json' with { type: 'json' }
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { dataFolderOf, projectFolder } from './support/launch.ts'
import { startRegistry } from './support/registry.ts'

const adapter = '@agentclientprotocol/claude-agent-acp'
const program = (name) => realpathSync(join(projectFolder, 'node_modules/.bin', name))
const card = (page, name) => page.getByRole('listitem', { name, exact: true }).last()

const codexWithLogin = (url) => `model_provider = "scripted"
chatgpt_base_url = "${url}"
check_for_update_on_startup = false
features.plugins = false
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", requires_openai_auth = true }
`

test.describe('with no agent', () => {
  test.use({ sandboxOptions: { agents: false } })

  test('installs an adapter, adds an agent, signs in and chats', async ({ box, model, launch }) => {
    // The registry's package hands over to the real adapter, which is too large to serve.
    const script = `await import('${pathToFileURL(program('claude-agent-acp')).href}')`
    const registry = await startRegistry({ name: adapter, version: manifest.devDependencies[adapter] }, script)
    // Only the login shell knows of the registry, and it answers only once the first screen is up.
    const shell = join(box.bin, 'login-shell')
    const profile = `echo Hello; until [ -e "$HOME/go" ]; do sleep 0.1; done; export npm_config_registry=${registry.url}`
    writeFileSync(shell, `#!/bin/sh\n${profile}\nfor command; do :; done; eval "$command"`, { mode: 0o755 })
    // Should that fail, npm still reaches for nothing but this machine.
    const app = await launch({ env: { SHELL: shell, npm_config_registry: 'http://127.0.0.1:1' } })
    const { page } = app
    await expect(page.getByRole('navigation', { name: 'Sessions' })).toBeVisible()
    box.write('go', '')
    await expect(page.getByRole('heading', { name: 'Welcome to Rejoin' })).toBeVisible()
    await expect(card(page, 'Claude Code')).toContainText('Its adapter is not installed')
    await expectAccessible(page)

    await test.step('an install can be cancelled, can fail, and can be tried again', async () => {
      const dialog = page.getByRole('dialog', { name: 'Install the Claude Code adapter' })
      const install = card(page, 'Claude Code').getByRole('button', { name: 'Install' })
      registry.binary = 'stalled'
      await install.click()
      await expect.poll(() => registry.stalled).toBe(1)
      await expect(dialog.getByRole('progressbar')).toContainText('MB downloaded')
      await dialog.getByRole('button', { name: 'Cancel' }).click()
      await expect(dialog).toBeHidden()
      expect(readdirSync(join(dataFolderOf(box), 'adapters'))).toEqual([])

      registry.binary = 'missing'
      await install.click()
      await expect(dialog.getByRole('alert')).toContainText('could not be downloaded')
      await expectAccessible(page)
      registry.binary = 'served'
      await dialog.getByRole('button', { name: 'Retry' }).click()
      await expect(card(page, 'Claude Code')).toContainText(/Ready.*installed by Rejoin/)
      registry.close()
    })

    await test.step('a custom agent is added by its command, and signed in with a key that Rejoin does not keep', async () => {
      box.write('我的 codex/config.toml', codexWithLogin(model.url))
      await page.getByRole('button', { name: 'Add another agent' }).click()
      await page.getByRole('button', { name: 'Add an agent' }).click()
      await page.getByRole('combobox', { name: 'Preset' }).selectOption('goose')
      await expect(page.getByRole('textbox', { name: 'Arguments' })).toHaveValue('acp')
      await page.getByRole('textbox', { name: 'Name' }).fill('Second')
      await page.getByRole('textbox', { name: 'Command' }).fill('node')
      await page.getByRole('textbox', { name: 'Arguments' }).fill(`"${program('codex-acp')}"`)
      await page.getByRole('textbox', { name: 'Environment' }).fill('nonsense')
      await page.getByRole('button', { name: 'Save' }).click()
      await expect(page.getByRole('alert').filter({ hasText: '“nonsense” is not a variable' })).toBeVisible()
      await expectAccessible(page)
      await page.getByRole('textbox', { name: 'Environment' }).fill(`CODEX_HOME=${box.home}/我的 codex`)
      await page.getByRole('button', { name: 'Save' }).click()

      await card(page, 'Second').getByRole('button', { name: 'Sign in' }).click()
      await page.getByLabel('API key', { exact: true }).fill('made-up-key')
      await expectAccessible(page)
      await page.keyboard.press('Enter')
      await expect(card(page, 'Second')).toContainText('Ready')
      await expect(page.getByRole('navigation', { name: 'Sessions' })).not.toContainText('not signed in')
      expect(readFileSync(join(box.home, '我的 codex/auth.json'), 'utf8')).toContain('made-up-key')
      expect(JSON.stringify(await app.call('agents.traffic'))).not.toContain('made-up-key')
      await page.keyboard.press('Escape')
    })

    await test.step('the installed adapter chats, and its traffic can be copied', async () => {
      await page.getByRole('button', { name: 'Start a session' }).click()
      await app.answer({ folder: box.project })
      await page.getByRole('button', { name: 'Choose a folder…' }).click()
      await page.getByRole('button', { name: 'Trust this folder' }).click()
      await page.getByRole('textbox', { name: 'Message' }).fill('First words')
      await page.getByRole('button', { name: 'Send' }).click()
      await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('You said: First words')

      await app.command('trafficLog')
      const dialog = page.getByRole('dialog', { name: 'Agent traffic log' })
      await dialog.getByRole('searchbox').fill('session/prompt')
      await expect(dialog.getByRole('region')).toContainText('First words')
      await expectAccessible(page)
      await dialog.getByRole('button', { name: 'Copy' }).click()
      await expect.poll(app.clipboard).toMatch(/ claude sent .*First words/)
    })
  })

  test('follows the system’s language, and applies, keeps and rescues settings', async ({ box, launch }) => {
    const file = join(dataFolderOf(box), 'settings.json')
    box.write('.config/Rejoin/settings.json', '\ufeff{\r\n"theme": "dark", // Mine\r\n"idleMinutes": "soon",\r\n}')
    const app = await launch({ env: { LANG: 'zh_CN.UTF-8' } })
    const { page } = app
    const isDark = () => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)
    const menus = () => app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu().items.map(({ label }) => label))
    await expect(page.getByRole('alert')).toContainText(/settings\.json 第 3 行的“idleMinutes”/)
    expect(await isDark()).toBe(true)
    expect(await menus()).toContain('文件')
    await expect.poll(async () => (await app.shown()).tray).toContain('退出')

    await page.keyboard.press('Control+,')
    // The toast is inside the dialog, where it can be reached.
    await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible()
    await page.getByRole('combobox', { name: '语言' }).selectOption('en')
    await page.getByRole('combobox', { name: 'Theme' }).selectOption('light')
    await page.getByRole('switch', { name: 'Launch at login' }).check()
    await expect.poll(isDark).toBe(false)
    expect(await menus()).toContain('File')
    await expect.poll(async () => (await app.shown()).tray).toContain('Quit')
    await expect.poll(() => existsSync(join(box.home, '.config/autostart/rejoin.desktop'))).toBe(true)
    const stored = () => parse(readFileSync(file, 'utf8'))
    await expect.poll(stored).toMatchObject({ theme: 'light', language: 'en', launchAtLogin: true })
    expect(readFileSync(file, 'utf8')).toContain('"theme": "light", // Mine\r\n"idleMinutes": "soon",')
    await expectAccessible(page)

    writeFileSync(file, JSON.stringify({ ...stored(), idleMinutes: 7 }))
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].emit('focus'))
    await expect(page.getByRole('combobox', { name: 'Release idle sessions' })).toHaveValue('7')
    await expect(page.getByRole('alert')).toBeHidden()

    await page.keyboard.press('Escape')
    await expect(card(page, 'dsh')).toContainText('npm install -g @deepseek-ai/dsh')
    await app.command('doctor')
    await expect(page.getByRole('dialog')).toContainText(/Looked for dsh in .*Sessions: ~\/\.dsh\/sessions/)
  })
})
