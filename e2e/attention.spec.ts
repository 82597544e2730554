import { expect, test } from './support/app.ts'
import { runClaude } from './support/terminal-session.ts'

test.skip(process.platform === 'darwin', 'There the dock icon bounces.')

test('the window flashes where a notification fails, or none can be shown', async ({ box, launch }) => {
  const { page, electron } = await launch({ args: [await runClaude(box, 'Hello')] })
  const flashes = () => electron.evaluate(() => globalThis.flashes)
  await electron.evaluate(({ BrowserWindow }) => {
    globalThis.flashes = 0
    // Nobody is looking.
    Object.assign(BrowserWindow.getAllWindows()[0], {
      isFocused: () => false,
      flashFrame: (isOn) => (globalThis.flashes += Number(isOn)),
    })
  })
  async function send(text) {
    await page.getByRole('textbox', { name: 'Message' }).fill(text)
    await page.getByRole('button', { name: 'Send' }).click()
  }

  await send('One')
  await expect.poll(() => electron.evaluate(() => globalThis.native.notifications.length)).toBe(1)
  expect(await flashes()).toBe(0)
  await electron.evaluate(() => globalThis.native.notifications[0].emit('failed'))
  await expect.poll(flashes).toBe(1)

  await electron.evaluate(({ Notification }) => void (Notification.isSupported = () => false))
  await send('Two')
  await expect.poll(flashes).toBe(2)
})
