/** Runs the npm that ships with Rejoin on Electron's own Node, so the machine needs neither. */
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { Platform } from '../../../shared/ipc/install'
import type { Environment } from '../environment'

/** Ends npm if Rejoin is killed, which closes its input. */
const lifeline = 'data:text/javascript,process.stdin.on("end",()=>process.exit(1)).resume().unref()'

export function npmInstall(
  project: string,
  cache: string,
  platform: Platform,
  env: Environment,
  signal: AbortSignal,
): Promise<void> {
  const { os, cpu, libc } = platform
  return runNpm(
    ['install', `--os=${os}`, `--cpu=${cpu}`, ...(libc ? [`--libc=${libc}`] : [])],
    project,
    cache,
    env,
    signal,
  )
}

/** Downloads a package's tarball into the folder. */
export function npmPack(spec: string, folder: string, env: Environment, signal: AbortSignal): Promise<void> {
  return runNpm(['pack', spec], folder, join(folder, 'cache'), env, signal)
}

/** The user's own npm settings, such as a registry or a proxy, still apply. Settles only once npm has ended. */
async function runNpm(
  args: string[],
  project: string,
  cache: string,
  env: Environment,
  signal: AbortSignal,
): Promise<void> {
  const npm = join(dirname(createRequire(import.meta.url).resolve('npm/package.json')), 'bin', 'npm-cli.js')
  const options = {
    prefix: project,
    cache,
    global: false,
    include: 'optional',
    'package-lock': true,
    // No package gets to run code here, and none of the tested ones needs to.
    'ignore-scripts': true,
    audit: false,
    fund: false,
    'update-notifier': false,
    loglevel: 'error',
    'logs-max': 0,
    'fetch-retry-mintimeout': 200,
    'fetch-retry-maxtimeout': 5000,
  }
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`)
  const child = spawn(process.execPath, ['--import', lifeline, npm, ...args, ...flags], {
    cwd: project,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
    signal,
    killSignal: 'SIGKILL',
  })
  let complaint = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(0, 2000)))
  child.on('error', (error) => (complaint = error.message))
  const code = await new Promise((resolve) => child.on('close', resolve))
  if (code !== 0)
    throw new Error(
      complaint
        .replaceAll(/^npm error ?/gm, '')
        .replaceAll(/^ +at .*\n/gm, '')
        .replace(/^Log files were not.*/ms, '')
        .trim(),
    )
}
