/** Running other programs from the project's scripts, which have to work on Node 20 before anything is installed. */
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** Ends this script, with the program's status, if the program fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options })
  if (error) stop(`${command} could not be started: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

/** The npm that started this script. Windows cannot start `npm` by name without a shell. */
export function npm(args, options) {
  run(process.execPath, [process.env.npm_execpath ?? stop('Start this script with `npm run`.'), ...args], options)
}

export function stop(message) {
  console.error(message)
  process.exit(1)
}
