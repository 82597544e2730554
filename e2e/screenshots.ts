/** `npm run screenshots`: takes the pictures in docs/images from the demo. */
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { chatIn } from './support/chat.ts'
import { launchApp, projectFolder } from './support/launch.ts'
import { startModel } from './support/model.ts'
import { readerIn } from './support/reading.ts'
import { createSandbox } from './support/sandbox.ts'
import { fillDemoHome } from './demo/home.ts'
import { demoScenes } from './demo/scenes.ts'
import { startDemoTerminals } from './demo/terminals.ts'

const tax = `/** In whole cents. */
export function tax(net, rate) {
  return Math.round(net * rate)
}
`
const request = 'Move the tax rounding into a module of its own'
const model = await startModel([
  {
    when: request,
    steps: [
      { write: 'src/tax.js', content: tax },
      {
        edit: 'src/money.js',
        from: 'export function total(lines, taxRate) {',
        to: "import { tax } from './tax.js'\n\nexport function total(lines, taxRate) {",
      },
      {
        edit: 'src/money.js',
        from: '  return net + Math.round(net * taxRate)',
        to: '  return net + tax(net, taxRate)',
      },
      { text: 'The rounding is now in `src/tax.js`, and `total` calls it.' },
    ],
  },
  ...demoScenes,
])
const box = createSandbox({ model, asking: true })
const sessions = fillDemoHome(box.home)
const [newest, second] = sessions
const git = (...args: string[]) => execFileSync('git', args, { cwd: newest.cwd, env: box.env })
git('init', '--quiet', '--initial-branch=tax')
git('add', '--all')
git('-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '--quiet', '--message=Start')
const terminals = await startDemoTerminals(box, sessions)
const app = await launchApp(box, { args: ['--force-device-scale-factor=1.5'] })
const { page, open, line, search, scrollBy } = readerIn(app)
const chat = chatIn(app)

async function take(name: string, colorScheme: 'light' | 'dark') {
  await page.emulateMedia({ colorScheme })
  await page.mouse.move(0, 0)
  // Highlighting and a request's buttons come a moment after the text.
  await page.waitForTimeout(2000)
  await page.screenshot({ path: join(projectFolder, 'docs/images', `${name}.png`) })
}

try {
  await open(second.title)
  await chat.send('Write a note about this')
  await chat.request.waitFor()
  await take('permission', 'dark')

  await open('High tide missed when two readings tie')
  await page.getByRole('button', { name: 'Go to terminal' }).waitFor()
  await take('terminal', 'dark')

  await open(newest.title)
  await line(/^Edit src/).click()
  await scrollBy(1e6)
  await take('session', 'light')
  await search('only')
  await take('search', 'dark')
  await page.keyboard.press('Escape')
  await page.getByRole('tab', { name: 'Context' }).click()
  await take('context', 'light')
  await app.command('usage')
  await page.getByRole('table').waitFor()
  await take('usage', 'light')

  await open('Round tax to whole cents')
  await chat.send(request)
  for (const edit of ['In whole cents', 'import { tax }', 'tax(net, taxRate)']) {
    await chat.request.getByText(edit).waitFor()
    await chat.answer(/^Yes/)
  }
  await chat.finished('The rounding is now in')
  // Without the list there is room for Changes beside the transcript.
  await app.command('toggleRail')
  await chat.transcript.getByRole('button', { name: '2 files changed' }).click()
  await take('changes', 'light')
} finally {
  await app.close()
  await terminals.close()
  await model.close()
  box.remove()
}
