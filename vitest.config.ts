import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['{src,e2e,bench,scripts}/**/*.test.{ts,tsx}'], testTimeout: 30_000, hookTimeout: 30_000 },
})
