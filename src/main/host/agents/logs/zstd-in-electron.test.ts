import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'

test('the tests of packed logs pass on Electron’s own Node, whose zstd differs', async () => {
  const electron = createRequire(import.meta.url)('electron')
  const vitest = join('node_modules', 'vitest', 'vitest.mjs')
  const tests = ['dsh/frames.test.ts', 'codex/store.test.ts']
  const { stdout } = await promisify(execFile)(electron, [vitest, 'run', ...tests], {
    env: { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1' },
  })
  expect(stdout).toMatch(/Tests +\d+ passed/)
}, 90_000)
