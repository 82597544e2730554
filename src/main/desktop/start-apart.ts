import { once } from 'node:events'
import { homedir } from 'node:os'
import type { MessageKey } from '../../shared/locales'
import { Failure, messageOf } from '../../shared/problem'
import { requireCommand } from '../commands'
import type { Environment } from '../host/environment'

/** Starts a program of the user's that outlives Rejoin. `failed` says that it could not be. */
export async function startApart(
  command: string,
  args: string[],
  { cwd = homedir(), env }: { cwd?: string; env: Environment },
  failed: MessageKey,
): Promise<void> {
  const { spawn } = await import('cross-spawn')
  try {
    const child = spawn(await requireCommand(command, env), args, { cwd, env, detached: true, stdio: 'ignore' })
    await once(child, 'spawn')
    child.on('error', () => {}).unref()
  } catch (error) {
    throw new Failure({ key: failed, values: { command }, detail: messageOf(error), remedies: ['settings'] })
  }
}
