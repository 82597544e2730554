import { defaultExclude, defineConfig } from 'vitest/config'
import { temporaryFolder } from './e2e/support/temporary.ts'
import { contractParsers } from './scripts/contract-parsers.ts'

export default defineConfig({
  plugins: [
    contractParsers(),
    // Only the bundler can make threads.
    { name: 'no-threads', load: (id) => (id.endsWith('?nodeWorker') ? 'export default undefined' : undefined) },
  ],
  test: {
    include: ['{src,e2e,bench,scripts}/**/*.test.{ts,tsx}'],
    // These need the agents that `npm run agents` installs.
    exclude: [...defaultExclude, 'e2e/agents/**'],
    env: temporaryFolder,
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
})
