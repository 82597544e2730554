import { defineConfig } from 'vitest/config'
import { temporaryFolder } from './e2e/support/temporary.ts'

export default defineConfig({
  test: {
    include: ['{src,e2e,bench,scripts}/**/*.test.{ts,tsx}'],
    env: temporaryFolder,
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
})
