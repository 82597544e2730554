/** The journeys' `test`, with another machine: its own home, its own project and the real adapters. */
import { join } from 'node:path'
import { test as base } from './app.ts'
import { chatIn } from './chat.ts'
import { dataFolderOf, type RunningApp } from './launch.ts'
import { createSandbox, type Sandbox } from './sandbox.ts'
import { type Sshd, startSshd } from './sshd.ts'

export const test = base.extend<{ far: Sandbox; sshd: Sshd }>({
  far: async ({ model }, provide) => {
    const far = createSandbox({ model, asking: true })
    await provide(far)
    far.remove()
  },

  sshd: async ({ box, far }, provide) => {
    const sshd = await startSshd(far)
    sshd.introduceTo(box)
    await provide(sshd)
    await sshd.close()
  },
})

export function addMachine(box: Sandbox, machine: object = { name: 'dev' }, more = {}) {
  box.write(join(dataFolderOf({ home: '' }), 'settings.json'), JSON.stringify({ machines: [machine], ...more }))
}

export async function startThere(app: RunningApp, agent: string) {
  const chat = chatIn(app)
  await chat.page.getByRole('navigation', { name: 'Sessions' }).waitFor()
  await chat.page.keyboard.press('ControlOrMeta+N')
  await chat.option('Machine').selectOption('dev')
  await chat.option('Agent').selectOption(agent)
  await chat.button('Choose a folder…').click()
  await chat.page.getByRole('dialog').getByRole('combobox').fill('~/proj')
  await chat.page.keyboard.press('Enter')
  await chat.page.getByRole('option', { name: /^Use dev:.*project$/ }).click()
  return chat
}

export { expect } from './app.ts'
