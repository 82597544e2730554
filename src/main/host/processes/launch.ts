/**
 * Finds an agent's adapter: the command in Settings, else the program on PATH, else the one that Rejoin installed.
 * A command is always given as a full path, so that no file in a session's folder can stand in for it.
 */
import { access, constants, stat } from 'node:fs/promises'
import { basename, delimiter, extname, isAbsolute, join, resolve } from 'node:path'
import type { AgentStatus } from '../../../shared/agents'
import { Failure } from '../../../shared/problem'
import type { Settings } from '../../../shared/settings'
import type { Launch } from '../agents/adapter'
import { expandHome, homeOf } from '../../paths'
import type { Agent } from '../agents/agent'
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
  const { chosen, env } = await settingsOf(agent, host)
  // No shell reads the command, but people write it as they would for one.
  const expand = (word: string) => expandHome(word, homeOf(env))
  const command = await resolveCommand(chosen?.command ?? agent.program, env)
  if (command)
    return { source: chosen ? 'settings' : 'path', launch: { command, args: chosen?.args.map(expand) ?? [], env } }
  const installed = chosen ? undefined : await findInstalled(agent, host)
  if (!installed) throw missingAdapter(agent, chosen?.command ?? agent.program)
  return installed
}

/** Rejoin's own copy of the adapter. The variables in Settings apply to it too. */
export async function findInstalled(agent: Agent, host: LaunchHost): Promise<Found | undefined> {
  const [script, env] = await Promise.all([host.installedAdapter(agent.id), environmentOf(agent, host)])
  if (!script) return undefined
  const args = ['--import', forgetRunAsNode, script]
  return {
    source: 'installed',
    launch: { command: process.execPath, args, script, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } },
  }
}

export async function environmentOf(agent: Agent, host: LaunchHost): Promise<Environment> {
  return (await settingsOf(agent, host)).env
}

async function settingsOf(agent: Agent, host: LaunchHost) {
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = await host.environment()
  const { commands, customAgents } = host.settings()
  const chosen =
    customAgents.find(({ id, command }) => id === agent.id && command === agent.program) ?? commands[agent.id]
  const env: Environment = { ...inherited, ...(process.platform === 'win32' && notInCurrentFolder), ...chosen?.env }
  return { chosen, env }
}

export function missingAdapter(agent: Agent, command: string): Failure {
  return new Failure({
    key: 'chat.missing',
    values: { agent: agent.name, program: basename(command) },
    remedies: agent.package ? ['install', 'settings'] : ['settings'],
  })
}

/**
 * The full path to spawn a command by, or undefined if it is not on PATH. Given a bare name, Windows would look in the
 * current folder first. A relative path is taken from the home folder.
 */
export async function resolveCommand(
  command: string,
  env: Environment,
  platform = process.platform,
): Promise<string | undefined> {
  const home = homeOf(env)
  const isPath = (platform === 'win32' ? /[\\/:]/ : /\//).test(command)
  return isPath ? resolve(home, expandHome(command, home)) : findOnPath(command, env, platform)
}

/** Relative entries are skipped: they would run a program out of the session's folder. */
async function findOnPath(program: string, env: Environment, platform: NodeJS.Platform): Promise<string | undefined> {
  const isWindows = platform === 'win32'
  // Windows spells its variables in any case, and may quote an entry.
  const variable = (name: string) =>
    isWindows ? Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1] : env[name]
  const folders = (variable('PATH') ?? '')
    .split(delimiter)
    .map((folder) => (isWindows ? folder.replaceAll('"', '') : folder))
  const endings = (variable('PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean)
  const suffixes = isWindows && !endings.includes(extname(program).toLowerCase()) ? endings : ['']
  for (const folder of folders.filter(isAbsolute)) {
    for (const suffix of suffixes) {
      const path = join(folder, program + suffix)
      const isProgram = access(path, constants.X_OK).then(async () => (await stat(path)).isFile())
      if (await isProgram.catch(() => false)) return path
    }
  }
  return undefined
}
