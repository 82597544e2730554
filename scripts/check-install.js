/**
 * Installs Rejoin outside the checkout, from `npm pack`'s file and from the last commit by its git URL.
 * Each install has to list a session with no display, and open that session in the app.
 */
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium, expect } from '@playwright/test'
import { electronPath } from '../bin/electron.js'
import { appCommand, dataFolderOf } from '../e2e/support/launch.ts'
import { startModel } from '../e2e/support/model.ts'
import { createSandbox } from '../e2e/support/sandbox.ts'
import { runClaude } from '../e2e/support/terminal-session.ts'
import { npm, root } from './run.js'

const prompt = 'Is this install working?'
const model = await startModel([])
const box = createSandbox({ model })
// Spares each install its own download of Electron.
const sharedElectron = process.platform === 'linux' && { ELECTRON_OVERRIDE_DIST_PATH: dirname(electronPath()) }

async function check(name, source) {
  const prefix = join(box.root, name)
  // Without `--install-links`, npm links a global git install to a temporary clone, which it then deletes.
  npm(['install', '--global', '--install-links', '--loglevel=error', '--prefix', prefix, source], { cwd: box.root })
  const rejoin = join(prefix, 'bin', 'rejoin')

  const listed = execFileSync(rejoin, ['list', '--json'], { env: { ...box.env, ...sharedElectron }, encoding: 'utf8' })
  const [session] = JSON.parse(listed)
  assert.equal(session.title, prompt)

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
  console.log(`Installed from ${name}: \`rejoin list\` and \`rejoin <id>\` work.`)
}

try {
  await runClaude(box, prompt)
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
  await model.close()
  box.remove()
}
