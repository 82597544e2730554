/** Starts `sh` on another machine, as a command whose stdin and stdout are the link. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { machineName } from '../../shared/machines'
import { Failure, type Problem } from '../../shared/problem'
import type { Machine } from '../../shared/settings'
import { resolveCommand } from '../commands'
import type { Environment } from '../host/environment'
import { Lines } from './lines'

const keptComplaint = 4000

/** A terminal would garble the link, a command of the config's would replace ours, and a forward would open a port. */
const sshOptions = ['-T', '-o', 'RemoteCommand=none', '-o', 'ClearAllForwardings=yes']

/** Ssh's own messages are in English everywhere. */
const causes: [RegExp, Problem['key']][] = [
  [/REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/, 'machines.keyChanged'],
  [/Host key verification failed/, 'machines.keyUnknown'],
  [/Permission denied \(|Too many authentication failures/, 'machines.refused'],
  [/No space left on device|Disk quota exceeded/i, 'machines.diskFull'],
]

export interface Transport {
  lines: Lines
  input: ChildProcessWithoutNullStreams['stdin']
  /** Why it has ended, once it has. `otherwise` is for a cause that is not known. */
  failure(otherwise: Problem['key']): Promise<Failure>
  close(): void
}

/** The words that run a command on the machine, before that command's own. */
export function transportWords({ name, command }: Machine, options: readonly string[]): [string, ...string[]] {
  if (!machineName.test(name)) throw new Failure({ key: 'machines.badName', values: { name } })
  return command ? [command.command, ...command.args] : ['ssh', ...options, '--', name]
}

export interface TransportOptions {
  env: Environment
  signal: AbortSignal
  /** Nobody would see ssh's questions, so it fails with its reason rather than wait for an answer. */
  cannotAsk?: boolean
}

export async function openTransport(
  machine: Machine,
  { env, signal, cannotAsk }: TransportOptions,
): Promise<Transport> {
  const [command, ...args] = transportWords(machine, [...sshOptions, ...(cannotAsk ? ['-o', 'BatchMode=yes'] : [])])
  const program = await resolveCommand(command, env)
  if (!program) throw new Failure({ key: 'machines.noProgram', values: { command } })
  const { spawn } = await import('cross-spawn')
  signal.throwIfAborted()
  const options = { env: { ...env, ...machine.command?.env }, windowsHide: true }
  const child = spawn(program, [...args, 'sh'], options) as ChildProcessWithoutNullStreams
  let complaint = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-keptComplaint)))
  const ended = new Promise<void>((resolve) => {
    child.on('error', (error) => resolve(void (complaint = error.message))).on('close', () => resolve())
    // A connection that ssh keeps for later holds the pipes open.
    child.on('exit', () => setTimeout(resolve, 200))
  })
  const close = () => {
    child.stdin.destroy()
    child.stdout.destroy()
    child.kill()
  }
  signal.addEventListener('abort', close)
  void ended.then(() => {
    signal.removeEventListener('abort', close)
    child.stderr.destroy()
  })
  return {
    lines: new Lines(child.stdout, child.stdin),
    input: child.stdin,
    close,
    async failure(otherwise) {
      const late = setTimeout(close, 2000)
      await ended.finally(() => clearTimeout(late))
      const key = causes.find(([pattern]) => pattern.test(complaint))?.[1] ?? otherwise
      return new Failure({ key, values: { machine: machine.name }, detail: complaint.trim() || undefined })
    },
  }
}
