/** Finds an agent's adapter: the command in Settings, else the program on PATH, else the one that Rejoin installed. */
import { access, constants, stat } from 'node:fs/promises'
import { basename, delimiter, isAbsolute, join } from 'node:path'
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

export async function findLaunch(
  agent: Agent,
  host: LaunchHost,
): Promise<{ source: AgentStatus['source']; launch: Launch }> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = await host.environment()
  const { commands, customAgents } = host.settings()
  const chosen =
    customAgents.find(({ id, command }) => id === agent.id && command === agent.program) ?? commands[agent.id]
  if (chosen) {
    // No shell reads the command, but people write it as they would for one.
    const expand = (word: string) => expandHome(word, homeOf(env))
    return {
      source: 'settings',
      launch: { command: expand(chosen.command), args: chosen.args.map(expand), env: { ...env, ...chosen.env } },
    }
  }
  const command = await findOnPath(agent.program, env)
  if (command) return { source: 'path', launch: { command, args: [], env } }
  const script = await host.installedAdapter(agent.id)
  if (!script) throw missingAdapter(agent, agent.program)
  const args = ['--import', forgetRunAsNode, script]
  return {
    source: 'installed',
    launch: { command: process.execPath, args, script, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } },
  }
}

export function missingAdapter(agent: Agent, command: string): Failure {
  return new Failure({
    key: 'chat.missing',
    values: { agent: agent.name, program: basename(command) },
    remedies: agent.package ? ['install', 'settings'] : ['settings'],
  })
}

/** Relative entries are skipped: they would run a program out of the session's folder. */
export async function findOnPath(
  program: string,
  env: Environment,
  platform = process.platform,
): Promise<string | undefined> {
  const suffixes = platform === 'win32' ? (env.PATHEXT ?? '.EXE;.CMD;.BAT').toLowerCase().split(';') : ['']
  for (const folder of (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute)) {
    for (const suffix of suffixes) {
      const path = join(folder, program + suffix)
      const isProgram = access(path, constants.X_OK).then(async () => (await stat(path)).isFile())
      if (await isProgram.catch(() => false)) return path
    }
  }
  return undefined
}
