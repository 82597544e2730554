/** Playwright's `test`, with a scripted model, a sandbox and the built app. All are new for each test. */
import { test as base, expect } from '@playwright/test'
import { type LaunchOptions, launchApp, type RunningApp } from './launch.ts'
import { startModel } from './model.ts'
import { createSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts'

interface Fixtures {
  /** Set it with `test.use`. */
  sandboxOptions: Omit<SandboxOptions, 'model'>
  model: Awaited<ReturnType<typeof startModel>>
  box: Sandbox
  /** Starts the app. Calling it again is a restart: it first quits the app if that is still running. */
  launch: (options?: LaunchOptions) => Promise<RunningApp>
}

export const test = base.extend<Fixtures>({
  sandboxOptions: [{}, { option: true }],

  // Playwright reads a fixture's needs from this pattern, so it has to be there.
  // oxlint-disable-next-line no-empty-pattern
  model: async ({}, provide) => {
    const model = await startModel([])
    await provide(model)
    await model.close()
  },

  box: async ({ model, sandboxOptions }, provide) => {
    const box = createSandbox({ model, ...sandboxOptions })
    await provide(box)
    box.remove()
  },

  launch: async ({ box }, provide, info) => {
    const runs: RunningApp[] = []
    await provide(async (options) => {
      await runs.at(-1)?.close()
      const app = await launchApp(box, options)
      runs.push(app)
      return app
    })
    const last = runs.at(-1)
    if (info.status !== info.expectedStatus) {
      await last?.page.screenshot({ path: info.outputPath('failed.png'), timeout: 3000 }).catch(() => {})
    }
    await last?.close()
    expect(runs.flatMap(({ errors }) => errors)).toEqual([])
  },
})

export { expect }
