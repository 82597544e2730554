/** Signing in is the agent's own business. Rejoin starts the agent's method, and keeps nothing of it. */
import type { AuthMethod } from '@agentclientprotocol/sdk/unstable'
import type { AgentStatus, SignInMethod } from '../../../shared/agents'
import { Failure, toProblem } from '../../../shared/problem'
import { homeOf } from '../../paths'
import type { Launch } from '../agents/adapter'
import type { Agent } from '../agents/agent'
import { capabilitiesOf } from './abilities'
import type { Adapter } from './adapter'
import { findLaunch, type LaunchHost } from '../processes/launch'
import { limits } from '../limits'
import type { Pool } from './pool'
import { shellCommand } from '../processes/shell-command'
import { holdsWithin } from '../waiting'

const logins: Record<string, AgentStatus['login']> = {
  authenticated: 'signed-in',
  not_required: 'signed-in',
  unauthenticated: 'signed-out',
}

/** Asks a new adapter, since a running one can remember a login that has changed. */
export async function agentStatus(agent: Agent, pool: Pool, host: LaunchHost): Promise<AgentStatus> {
  const installable = agent.package !== undefined
  const status: AgentStatus = { id: agent.id, source: 'missing', login: 'unknown', signInMethods: [], installable }
  if (agent.installCommand) status.installCommand = agent.installCommand
  try {
    const { source, launch } = await findLaunch(agent, host)
    Object.assign(status, { source, command: launch.script ?? shellCommand([launch.command, ...launch.args]) })
    if (agent.status) return { ...status, ...(await agent.status(launch)) }
    await pool.alone(agent, async (adapter) => {
      const info = await adapter.ready
      // Rejoin's own copy can stand in for the one that was found.
      if (adapter.launch.script) Object.assign(status, { source: 'installed', command: adapter.launch.script })
      status.version = info.agentInfo?.version
      status.signInMethods = (info.authMethods ?? []).map((method) => toMethod(method, adapter.launch))
      if (!capabilitiesOf(info).loginStatus) return
      // An adapter that is slow to read its account answers "unknown" meanwhile.
      await holdsWithin(limits.login, async () => {
        status.login = logins[(await adapter.ask((peer) => peer.request('auth/status', {}))).state] ?? 'unknown'
        return status.login !== 'unknown'
      })
    })
    return status
  } catch (error) {
    return { ...status, problem: toProblem(error) }
  }
}

export async function signIn(adapter: Adapter, methodId: string, apiKey?: string): Promise<void> {
  const method = (await adapter.ready).authMethods?.find(({ id }) => id === methodId)
  if (method && 'type' in method) return runProgram(adapter, programOf(method, adapter.launch))
  const request = { methodId, _meta: apiKey ? { 'api-key': { apiKey } } : undefined }
  await adapter.ask((peer) => peer.request('authenticate', request), limits.signIn)
}

function toMethod(method: AuthMethod, launch: Launch): SignInMethod {
  const { id, name, description, _meta } = method
  const command = 'type' in method ? commandOf(programOf(method, launch)) : undefined
  return { id, name, description: description ?? undefined, needsKey: Boolean(_meta?.['api-key']), command }
}

function programOf({ args = [], env }: Extract<AuthMethod, { type: 'terminal' }>, launch: Launch): Launch {
  return { ...launch, args: [...launch.args, ...args], env: { ...launch.env, ...env } }
}

function commandOf({ command, args, script }: Launch): string {
  const words = [command, ...args]
  if (!script) return shellCommand(words)
  if (process.platform === 'win32') return `$env:ELECTRON_RUN_AS_NODE = 1; ${shellCommand(words)}`
  return shellCommand(['env', 'ELECTRON_RUN_AS_NODE=1', ...words])
}

/** Such a program opens the browser and waits for it. One that needs a keyboard fails, and is left to the user. */
async function runProgram(adapter: Adapter, program: Launch): Promise<void> {
  const { spawn } = await import('cross-spawn')
  const child = spawn(program.command, program.args, {
    cwd: homeOf(program.env),
    env: program.env,
    stdio: 'ignore',
    timeout: limits.signIn,
    windowsHide: true,
  })
  // The adapter is ended when Rejoin quits, and the program goes with it.
  void adapter.process.exited.then(() => child.kill())
  const code = await new Promise((resolve) => child.on('exit', resolve).on('error', resolve))
  if (code === 0) return
  throw new Failure({ key: 'chat.signInFailed', values: { agent: adapter.agent.name }, detail: commandOf(program) })
}
