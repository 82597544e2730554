/** Finds an agent's adapter: the command in Settings, else the program on PATH, else the one that Rejoin installed. */
import { basename, parse } from 'node:path'
import type { AgentStatus } from '../../../shared/agents'
import { Failure } from '../../../shared/problem'
import type { Settings } from '../../../shared/settings'
import { resolveCommand } from '../../commands'
import type { Launch } from '../agents/adapter'
import { expandHome, homeOf } from '../../paths'
import type { Agent } from '../agents/agent'
import { agentEnvironment, chosenCommand } from '../agents/environment'
import type { Environment } from '../environment'

export interface LaunchHost {
  settings(): Settings
  /** Resolves once the login shell's environment is known. */
  environment(): Promise<Environment>
  /** The entry script of the adapter that Rejoin installed for an agent, if there is one. */
  installedAdapter(agent: string): Promise<string | undefined>
}

/** The variable makes Electron act as Node. An Electron app that the agent starts must not inherit it. */
const forgetRunAsNode = 'data:text/javascript,delete process.env.ELECTRON_RUN_AS_NODE'

/** Without it, the `node` that one of npm's .cmd shims names is looked for in the session's folder first. */
const notInCurrentFolder = { NoDefaultCurrentDirectoryInExePath: '1' }

export interface Found {
  source: AgentStatus['source']
  launch: Launch
}

export async function findLaunch(agent: Agent, host: LaunchHost): Promise<Found> {
  const chosen = chosenCommand(agent.id, host.settings())
  const env = await environmentOf(agent, host)
  // No shell reads the command, but people write it as they would for one.
  const expand = (word: string) => expandHome(word, homeOf(env))
  const command = await resolveCommand(chosen?.command ?? agent.program, env)
  const isBare = !chosen || (chosen.args.length === 0 && parse(chosen.command).name === agent.program)
  const args = isBare ? (agent.args ?? []) : chosen.args.map(expand)
  if (command) return { source: chosen ? 'settings' : 'path', launch: { command, args, env } }
  const installed = chosen ? undefined : await findInstalled(agent, host)
  if (!installed) throw missingAdapter(agent, chosen?.command ?? agent.program)
  return installed
}

/** Rejoin's own copy of the adapter. The variables in Settings apply to it too. */
export async function findInstalled(agent: Agent, host: LaunchHost): Promise<Found | undefined> {
  const [script, env] = await Promise.all([host.installedAdapter(agent.id), environmentOf(agent, host)])
  if (!script) return undefined
  const args = ['--import', forgetRunAsNode, script, ...(agent.args ?? [])]
  return {
    source: 'installed',
    launch: { command: process.execPath, args, script, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } },
  }
}

export async function environmentOf(agent: Agent, host: LaunchHost): Promise<Environment> {
  const env = agentEnvironment(agent.id, host.settings(), await host.environment())
  return process.platform === 'win32' ? { ...notInCurrentFolder, ...env } : env
}

export function missingAdapter(agent: Agent, command: string): Failure {
  return new Failure({
    key: 'chat.missing',
    values: { agent: agent.name, program: basename(command) },
    remedies: agent.package ? ['install', 'settings'] : ['settings'],
  })
}
