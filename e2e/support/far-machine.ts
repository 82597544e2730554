/** The journeys' `test`, with another machine: its own home, its own project and the real adapters. */
import { test as base } from './app.ts'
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

export { expect } from './app.ts'
