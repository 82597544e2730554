/** Brings a program's terminal in front of the user, as far as the system allows. Nothing is ever typed into it. */
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Reached } from '../../../shared/ipc/presence'
import { resolveCommand } from '../../commands'
import type { Environment } from '../environment'
import type { ProcessRow } from '../processes/process-table'
import { variablesOf } from '../processes/running'

export async function goTo({ pid, tty }: ProcessRow, env: Environment): Promise<Reached> {
  const { TMUX: server, TMUX_PANE: pane } = await variablesOf(pid, ['TMUX', 'TMUX_PANE'])
  const socket = server?.replace(/,\d+,\d+$/, '')
  const tmux = (...args: string[]) => run('tmux', ['-S', socket ?? '', ...args], env)
  const told =
    socket &&
    /^%\d+$/.test(pane ?? '') &&
    (await tmux('display', '-p', '-t', `${pane}`, '#{pane_tty} #{session_id} #S:#I.#P'))
  const [paneTty, session = '', ...name] = told ? told.split(' ') : []
  // An editor that was started from a pane hands its variables on to its own terminals.
  if (!pane || paneTty !== `/dev/${tty}`) return { raised: await raise(pid, env) }

  await tmux('select-window', '-t', pane, ';', 'select-pane', '-t', pane)
  const listing =
    (await tmux('list-clients', '-F', '#{client_activity} #{session_id} #{client_pid} #{client_name}')) ?? ''
  const clients = listing
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '))
    .sort(([a], [b]) => Number(b) - Number(a))
  const [, shown, clientPid, client] = clients.find(([, id]) => id === session) ?? clients[0] ?? []
  if (client && shown !== session) await tmux('switch-client', '-c', client, '-t', pane)
  return { pane: name.join(' '), raised: client !== undefined && (await raise(Number(clientPid), env)) }
}

/** A terminal tells its programs which app it is on macOS, and most which window on X11. Wayland lets no app raise another. */
async function raise(pid: number, env: Environment): Promise<boolean> {
  const { __CFBundleIdentifier: bundle, WINDOWID: window = '' } = await variablesOf(pid, [
    '__CFBundleIdentifier',
    'WINDOWID',
  ])
  if (process.platform === 'darwin')
    return bundle !== undefined && (await run('open', ['-b', bundle], env)) !== undefined
  if (!/^[1-9]\d*$/.test(window)) return false
  return (
    ((await run('wmctrl', ['-i', '-a', window], env)) ?? (await run('xdotool', ['windowactivate', window], env))) !==
    undefined
  )
}

/** Undefined if the program is missing or fails. */
async function run(name: string, args: string[], env: Environment): Promise<string | undefined> {
  const program = await resolveCommand(name, env)
  const ran = program
    ? await promisify(execFile)(program, args, { env, timeout: 3000 }).catch(() => undefined)
    : undefined
  return ran?.stdout.trim()
}
