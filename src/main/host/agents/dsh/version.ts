/** dsh's adapter always calls itself 0.0.1, and its logs do not tell either, so the program is asked. */
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { spawn } from 'cross-spawn'
import lessThan from 'semver/functions/lt.js'
import validVersion from 'semver/functions/valid.js'
import { messageOf, type Problem } from '../../../../shared/problem'
import { homeOf } from '../../../paths'
import type { Launch } from '../adapter'
import { installCommand } from './install'

const oldest = '0.2.0-rc.2'
const patienceMilliseconds = 20_000

export async function checkVersion({ command, args, env }: Launch): Promise<{ version?: string; problem?: Problem }> {
  // A command from Settings can start with a launcher, such as `npx`, and end with a profile of its own.
  const options = args.findIndex((arg) => /^--(profile|patch)\b/.test(arg))
  const signal = AbortSignal.timeout(patienceMilliseconds)
  const child = spawn(command, [...(options < 0 ? args : args.slice(0, options)), '--version'], {
    env,
    cwd: homeOf(env),
    signal,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  child.stdin.end()
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).catch(
    (error: unknown) => ['', messageOf(error)],
  )
  const version = output
    .split(/\s+/)
    .map((word) => validVersion(word))
    .findLast(Boolean)
  if (!version) {
    return {
      problem: { key: 'dsh.noVersion', detail: `${output}${errors}`.trim().slice(-2000), remedies: ['settings'] },
    }
  }
  if (!lessThan(version, oldest)) return { version }
  return {
    version,
    problem: { key: 'dsh.tooOld', values: { version, oldest, upgrade: installCommand }, remedies: ['retry'] },
  }
}
