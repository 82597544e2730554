/** Which agents a machine has, and installing an agent's adapter. */
import { z } from 'zod'
import type { AgentChoice } from '../agents'
import { takes } from './declare'
import { onMachine } from './session-ref'

const agent = onMachine.extend({ agent: z.string() })

export const installCalls = {
  /** Looks again, so it finds an agent that has been installed meanwhile. */
  'agents.list': takes(onMachine.prefault({})).gives<AgentChoice>(),
  /** Those of the programs that are on the login shell's PATH. */
  'agents.onPath': takes(z.object({ programs: z.array(z.string().regex(/^[\w.-]+$/)).max(100) })).gives<string[]>(),
  /** The npm package of an agent's adapter, and where it would go. */
  'install.plan': takes(agent).gives<{ name: string; version: string; folder: string }>(),
  /** Starts the install, or joins the one under way. Gives false if it was cancelled. */
  'install.start': takes(agent).gives<boolean>(),
  'install.cancel': takes(agent).gives(),
}

/** For the user's computer, which downloads an adapter for a machine that may have no network. */
export const parcelCalls = {
  'install.platform': takes(z.void()).gives<Platform>(),
  /** A piece of the packed adapter, which starts anew at 0. */
  'install.receive': takes(agent.extend({ at: z.int().nonnegative(), base64: z.string() })).gives(),
  'install.unpack': takes(agent).gives(),
  'install.discard': takes(agent).gives(),
}

/** In npm's terms. */
export interface Platform {
  os: string
  cpu: string
  libc?: string
}

/** Bytes downloaded, or once there is a total, bytes sent to another machine. */
export interface InstallProgress {
  bytes: number
  total?: number
}

export interface InstallEvents {
  'agents.changed': AgentChoice
  'install.progress': InstallProgress & { machine: string; agent: string }
}
