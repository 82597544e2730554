/**
 * Installs Rejoin outside the checkout, from `npm pack`'s file and from the last commit by its git URL.
 * Each install has to list a session with no display, also over ssh, and open that session in the app.
 */
import assert from 'node:assert/strict'
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { chromium, expect } from '@playwright/test'
import { electronPath } from '../bin/electron.js'
import { appCommand, dataFolderOf } from '../e2e/support/launch.ts'
import { startModel } from '../e2e/support/model.ts'
import { createSandbox } from '../e2e/support/sandbox.ts'
import { startSshd } from '../e2e/support/sshd.ts'
import { runClaude } from '../e2e/support/terminal-session.ts'
import { npm, root } from './run.js'

const prompt = 'Is this install working?'
const model = await startModel([])
const box = createSandbox({ model })
const far = createSandbox({ model })
const sshd = await startSshd(far)
sshd.introduceTo(box)
// Spares each install its own download of Electron.
const sharedElectron = process.platform === 'linux' && { ELECTRON_OVERRIDE_DIST_PATH: dirname(electronPath()) }

async function check(name, source) {
  const prefix = join(box.root, name)
  // Without `--install-links`, npm links a global git install to a temporary clone, which it then deletes.
  npm(['install', '--global', '--install-links', '--loglevel=error', '--prefix', prefix, source], { cwd: box.root })
  const rejoin = join(prefix, 'bin', 'rejoin')

  const ask = (...args) => promisify(execFile)(rejoin, args, { env: { ...box.env, ...sharedElectron } })
  const [session] = JSON.parse((await ask('list', '--json')).stdout)
  assert.equal(session.title, prompt)
  await assert.rejects(ask('lsit'), { code: 2 })

  // So that each install sends its own host.
  rmSync(join(far.home, '.rejoin'), { recursive: true, force: true })
  const [found] = JSON.parse((await ask('--machine', sshd.name, 'search', 'afar', '--json')).stdout)
  assert.equal(found.machine, sshd.name)

  const { env } = appCommand(box, { env: { ...sharedElectron, XDG_CONFIG_HOME: join(prefix, '.config') } })
  const app = spawn(rejoin, [session.sessionId, '--remote-debugging-port=0'], { env, stdio: 'ignore' })
  const exited = once(app, 'exit')
  try {
    const portFile = join(dataFolderOf({ home: prefix }), 'DevToolsActivePort')
    await expect.poll(() => existsSync(portFile), { timeout: 30_000 }).toBe(true)
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${parseInt(readFileSync(portFile, 'utf8'))}`)
    const [context] = browser.contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    await expect(page.getByRole('log', { name: 'Transcript' })).toContainText(`You said: ${prompt}`, {
      timeout: 30_000,
    })
    await browser.close()
  } finally {
    app.kill()
    await exited
  }
  console.log(`Installed from ${name}: \`rejoin list\`, \`--machine\` and \`rejoin <id>\` work.`)
}

try {
  await runClaude(box, prompt)
  await runClaude(far, 'And from afar?')
  npm(['pack', '--loglevel=warn', '--pack-destination', box.root])
  await check(
    'pack',
    join(
      box.root,
      readdirSync(box.root).find((name) => name.endsWith('.tgz')),
    ),
  )
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: root, encoding: 'utf8' }).trim()
  await check('git', `git+${pathToFileURL(root).href.replace(/\/$/, '')}#${commit}`)
} finally {
  await sshd.close()
  await model.close()
  far.remove()
  box.remove()
}
