import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { appCommand, projectFolder } from './support/launch.ts'
import { runClaude } from './support/terminal-session.ts'

test.skip(process.platform !== 'linux', 'The unpacked app is only tested on Linux.')

test('the packaged app lists, searches, reads and resumes a session', async ({ box, launch }) => {
  execFileSync(process.execPath, ['scripts/package.js'], { cwd: projectFolder })
  const dist = join(projectFolder, 'dist')
  const unpacked = readdirSync(dist).find((name) => /^linux.*-unpacked$/.test(name))
  // Away from the checkout, it cannot lean on the checkout's node_modules.
  const folder = join(box.root, 'My apps 应用')
  execFileSync('mv', [join(dist, unpacked), folder])
  const executable = join(folder, 'rejoin')
  expect(readdirSync(folder, { recursive: true }).filter((path) => /anthropic|openai/.test(path))).toEqual([])
  const id = await runClaude(box, 'Where is the quokka?')

  const search = appCommand(box, { executable, args: ['search', 'quokka', '--json'], env: { DISPLAY: undefined } })
  const found = execFileSync(search.command, search.args, { env: search.env, encoding: 'utf8' })
  expect(JSON.parse(found)).toMatchObject([{ agent: 'claude', sessionId: id }])

  const { page } = await launch({ executable })
  const transcript = page.getByRole('log', { name: 'Transcript' })
  await page.getByRole('navigation', { name: 'Sessions' }).getByText('Where is the quokka?').click()
  await expect(transcript).toContainText('You said: Where is the quokka?')
  await page.getByRole('textbox', { name: 'Message' }).fill('On the island')
  await page.getByRole('button', { name: 'Send' }).click()
  await expect(transcript).toContainText('You said: On the island')
})
