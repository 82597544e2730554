/** What Linux needs beside npm's packages. As root it is installed with apt, and otherwise it is named. */
import { spawnSync } from 'node:child_process'
import { run, stop } from './run.js'

const output = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' }).stdout ?? ''
const lacks = (program) => output('sh', '-c', `command -v ${program}`) === ''

/** Newer releases renamed two of them. */
const libraries = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1']

export function ensureSystemPackages(electron, { testing }) {
  if (process.platform !== 'linux') return
  const headless = testing && !process.env.DISPLAY
  const missing = [
    ...(output('ldd', electron).includes('not found') ? libraries : []),
    ...(headless && (lacks('xvfb-run') || lacks('xauth')) ? ['xvfb', 'xauth'] : []),
    ...(testing ? ['git', 'tmux'].filter(lacks) : []),
    ...(testing && (lacks('ssh') || lacks('/usr/sbin/sshd')) ? ['openssh-client', 'openssh-server'] : []),
  ]
  if (missing.length === 0) return
  if (process.getuid() !== 0 || lacks('apt-get')) {
    const names = missing.map((name) => `'${name}'`).join(' ')
    stop(`Some system packages are missing. On Debian or Ubuntu, install them with:\n  sudo apt-get satisfy ${names}`)
  }
  // A machine that lacks these is a bare one, where Chinese text would show as boxes.
  const fonts = output('fc-list', ':lang=zh') === '' ? ['fonts-noto-cjk'] : []
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  run('apt-get', ['update', '-qq'], { env })
  run('apt-get', ['satisfy', '-qq', '--no-install-recommends', ...missing, ...fonts], { env })
}
