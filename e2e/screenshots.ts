/** `npm run screenshots`: takes the pictures in docs/images from the demo. */
import { join } from 'node:path'
import { chatIn } from './support/chat.ts'
import { launchApp, projectFolder } from './support/launch.ts'
import { startModel } from './support/model.ts'
import { readerIn } from './support/reading.ts'
import { createSandbox } from './support/sandbox.ts'
import { fillDemoHome } from './demo/home.ts'
import { demoScenes } from './demo/scenes.ts'
import { startDemoTerminals } from './demo/terminals.ts'

const model = await startModel(demoScenes)
const box = createSandbox({ model, asking: true })
const sessions = fillDemoHome(box.home)
const [newest, second] = sessions
const terminals = await startDemoTerminals(box, sessions)
const app = await launchApp(box, { args: ['--force-device-scale-factor=1.5'] })
const { page, open, line, search, scrollBy } = readerIn(app)

async function take(name: string, colorScheme: 'light' | 'dark') {
  await page.emulateMedia({ colorScheme })
  await page.mouse.move(0, 0)
  // Highlighting and a request's buttons come a moment after the text.
  await page.waitForTimeout(2000)
  await page.screenshot({ path: join(projectFolder, 'docs/images', `${name}.png`) })
}

try {
  await open(second.title)
  await chatIn(app).send('Write a note about this')
  await chatIn(app).request.waitFor()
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
} finally {
  await app.close()
  await terminals.close()
  await model.close()
  box.remove()
}
