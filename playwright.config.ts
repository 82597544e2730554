import { defineConfig } from '@playwright/test'
import { temporaryFolder } from './e2e/support/temporary.ts'

Object.assign(process.env, temporaryFolder)

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  projects: [
    { name: 'app', testIgnore: 'machines/**' },
    { name: 'machines', testDir: 'e2e/machines' },
  ],
  // The windows share one display, and with it the focus and the clipboard.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
