import { defineConfig } from 'vitest/config'
import usual from '../../vitest.config.ts'

export default defineConfig({
  ...usual,
  test: { ...usual.test, include: ['e2e/agents/*.test.ts'], exclude: [], testTimeout: 120_000 },
})
