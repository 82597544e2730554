import { execFile, execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import manifest from '../tools/package.json' with { type: 'json' }
import { expect, test } from './support/far-machine.ts'
import { appCommand, projectFolder } from './support/launch.ts'
import { startRegistry } from './support/registry.ts'
import { runClaude } from './support/terminal-session.ts'

test.skip(process.platform !== 'linux', 'The unpacked app is only tested on Linux.')

test('the packaged app installs an adapter, and lists, searches, reads and resumes a session', async ({
  box,
  far,
  sshd,
  launch,
}) => {
  execFileSync(process.execPath, ['scripts/package.js', '--allow-fallback'], { cwd: projectFolder })
  const dist = join(projectFolder, 'dist')
  const unpacked = readdirSync(dist).find((name) => /^linux.*-unpacked$/.test(name))
  // Away from the checkout, it cannot lean on the checkout's node_modules.
  const folder = join(box.root, 'My apps 应用')
  execFileSync('mv', [join(dist, unpacked), folder])
  const executable = join(folder, 'rejoin')
  expect(readdirSync(folder, { recursive: true }).filter((path) => /anthropic|openai/.test(path))).toEqual([])
  const id = await runClaude(box, 'Where is the quokka?')

  async function rejoin(...words) {
    const { command, args, env } = appCommand(box, { executable, args: words, env: { DISPLAY: undefined } })
    return JSON.parse((await promisify(execFile)(command, args, { env })).stdout)
  }
  expect(await rejoin('search', 'quokka', '--json')).toMatchObject([{ agent: 'claude', sessionId: id }])
  await expect(rejoin('lsit')).rejects.toMatchObject({ code: 2 })

  await test.step('it holds all that another machine needs', async () => {
    expect(await rejoin('--machine', sshd.name, 'list', '--json')).toEqual([])
    const [host] = readdirSync(join(far.home, '.rejoin')).filter((name) => name.startsWith('app-'))
    const options = { cwd: join(far.home, '.rejoin', host, 'node_modules'), env: far.env, encoding: 'utf8' }
    expect(execFileSync(`@vscode/ripgrep-linux-${process.arch}/bin/rg`, ['--version'], options)).toContain('ripgrep')
  })

  const adapter = '@agentclientprotocol/codex-acp'
  const registry = await startRegistry({ name: adapter, version: manifest.devDependencies[adapter] })
  const { page, call } = await launch({ executable, env: { npm_config_registry: registry.url } })
  expect(await call('install.start', { agent: 'codex' }).finally(registry.close)).toEqual({ value: true })
  const transcript = page.getByRole('log', { name: 'Transcript' })
  await page.getByRole('navigation', { name: 'Sessions' }).getByText('Where is the quokka?').click()
  await expect(transcript).toContainText('You said: Where is the quokka?')
  await page.getByRole('textbox', { name: 'Message' }).fill('On the island')
  await page.getByRole('button', { name: 'Send' }).click()
  await expect(transcript).toContainText('You said: On the island')
})
