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
  for (const agent of ['claude', 'codex', 'dsh']) {
    await test.step(agent, async () => {
      const { title } = sessions.find((session) => session.agent === agent)
      await chat.listed(title).click()
      await expect(chat.page.getByRole('main').getByRole('heading', { name: title })).toBeVisible()
      await chat.page.getByRole('tab', { name: 'Context' }).click()
      await expect(chat.page.getByRole('region', { name: 'Instructions in force' })).toContainText('Observed')
      await chat.page.getByRole('tab').first().click()
      await chat.send('Hello')
      await chat.finished('streams for long enough')
    })
  }
})
