/**
 * An app that is started from a dock or a menu lacks what the user's profile sets: PATH, proxies, keys, store folders.
 * So the login shell is asked. Whatever the profile prints is ignored, and one that hangs is ended.
 */
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { messageOf, type Problem } from '../shared/problem'
import type { Environment } from './host/environment'

const timeLimitMs = 10_000
/** Far more than an operating system lets an environment hold. */
const longestOutput = 4 * 1024 * 1024
/** These describe the shell that was asked. */
const incidental = new Set(['_', 'SHLVL', 'PWD', 'OLDPWD'])

export async function loginEnvironment(
  inherited: Environment,
  report: (problem: Problem) => void,
  cancel: AbortSignal,
  limitMs = timeLimitMs,
): Promise<{ variables: Environment; whole: boolean }> {
  const shell = inherited.SHELL
  if (!shell || process.platform === 'win32') return { variables: inherited, whole: true }
  const timeout = AbortSignal.timeout(limitMs)
  try {
    const profile = await askShell(shell, inherited, AbortSignal.any([cancel, timeout]))
    return { variables: merge(inherited, profile), whole: true }
  } catch (error) {
    if (timeout.aborted) report({ key: 'desktop.shell.slow', values: { shell, seconds: limitMs / 1000 } })
    else report({ key: 'desktop.shell.failed', values: { shell }, detail: messageOf(error) })
    return { variables: inherited, whole: false }
  }
}

function askShell(shell: string, env: Environment, signal: AbortSignal): Promise<Environment> {
  const mark = randomUUID()
  // Worded so that sh, zsh, fish, csh and nushell all take it.
  const script = `/bin/sh -c 'printf ${mark}; /usr/bin/env -0; printf ${mark}'`
  const flags = /\/t?csh$/.test(shell) ? ['-i', '-c'] : ['-i', '-l', '-c']
  // Detached, it cannot take over the terminal that Rejoin was started in, and can be ended with its children.
  const child = spawn(shell, [...flags, script], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] })
  const { promise, resolve, reject } = Promise.withResolvers<Environment>()
  const giveUp = () => {
    reject(signal.reason)
    child.stdout.destroy()
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL')
  }
  let output = ''
  // The second mark ends the wait: a program that the profile started may keep the pipe open for ever.
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output = (output + chunk).slice(-longestOutput)
    const [, variables, rest] = output.split(mark, 3)
    if (variables !== undefined && rest !== undefined) resolve(parse(variables))
  })
  child.on('error', reject).on('close', (code) => reject(new Error(`exit code ${code}`)))
  signal.addEventListener('abort', giveUp)
  return promise
}

function parse(variables: string): Environment {
  const pairs = variables.split('\0').map((line) => /^([^=]+)=(.*)$/s.exec(line)?.slice(1) ?? [])
  return Object.fromEntries(pairs.filter(([name]) => name && !incidental.has(name))) as Environment
}

function merge(inherited: Environment, shell: Environment): Environment {
  const [given = [], profile = []] = [inherited, shell].map(({ PATH }) => PATH?.split(':'))
  // In a terminal the profile has already run, so what differs from it was set on purpose.
  const fromTerminal = inherited.TERM !== undefined && inherited.TERM !== 'dumb' && inherited.TERM !== 'linux'
  const folders = fromTerminal ? [...given, ...profile] : [...profile, ...given]
  const variables = fromTerminal ? { ...shell, ...inherited } : { ...inherited, ...shell }
  return { ...variables, PATH: [...new Set(folders)].filter(Boolean).join(':') }
}
