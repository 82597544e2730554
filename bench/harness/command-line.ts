import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { projectFolder } from '../../e2e/support/launch.ts'

/** Runs the `rejoin` command as a user would. Throws if it complains. */
export function rejoin(box, ...args: string[]): { ms: number; output: string } {
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env
  const started = performance.now()
  const { stdout, stderr, signal } = spawnSync(process.execPath, [join(projectFolder, 'bin/rejoin.js'), ...args], {
    env: { ...box.env, ELECTRON_OVERRIDE_DIST_PATH },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  assert.deepEqual({ stderr, signal }, { stderr: '', signal: null })
  return { ms: performance.now() - started, output: stdout }
}
