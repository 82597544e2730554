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

export interface InstallEvents {
  'agents.changed': AgentChoice
  'install.progress': { machine: string; agent: string; bytes: number }
}
