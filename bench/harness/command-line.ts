import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { projectFolder } from '../../e2e/support/launch.ts'

/** Runs the `rejoin` command as a user would. Throws unless it succeeds. */
export function rejoin(box, ...args: string[]): { ms: number; output: string } {
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env
  const started = performance.now()
  const output = execFileSync(process.execPath, [join(projectFolder, 'bin/rejoin.js'), ...args], {
    env: { ...box.env, ELECTRON_OVERRIDE_DIST_PATH },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  return { ms: performance.now() - started, output }
}
