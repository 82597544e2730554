import { fillDemoHome } from './demo/home.ts'
import { demoScenes } from './demo/scenes.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'

test.use({ sandboxOptions: { asking: true } })

test('the demo lists its sessions, and each agent carries one on', async ({ model, box, launch }) => {
  model.add(...demoScenes)
  const sessions = fillDemoHome(box.home)
  const chat = chatIn(await launch())
  for (const { title } of sessions) await expect(chat.listed(title)).toBeVisible()
  for (const { agent, title } of sessions.slice(0, 3)) {
    await test.step(agent, async () => {
      await chat.listed(title).click()
      await chat.page.waitForTimeout(1500)
      await chat.page.screenshot({ path: `/tmp/logs-o/${agent}.png` })
      await chat.send('Hello')
      await chat.finished('streams for long enough')
      await chat.page.screenshot({ path: `/tmp/logs-o/${agent}2.png` })
      await chat.send('Please write a note')
      await chat.answer(/^(Allow|Yes)/)
      await chat.finished('If you allowed it')
    })
  }
})
