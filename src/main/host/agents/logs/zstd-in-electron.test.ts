import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { electronPath } from '../../../../../bin/electron.js'

test('the tests of packed logs pass on Electron’s own Node, whose zstd differs', async () => {
  const electron = electronPath()
  const vitest = join('node_modules', 'vitest', 'vitest.mjs')
  const tests = ['dsh/frames.test.ts', 'codex/store.test.ts']
  const { stdout } = await promisify(execFile)(electron, [vitest, 'run', ...tests], {
    env: { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1' },
  })
  expect(stdout).toMatch(/Tests +\d+ passed/)
}, 90_000)
