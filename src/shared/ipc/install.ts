/** Installing an agent's adapter. */
import { z } from 'zod'
import { takes } from './declare'

const agent = z.object({ agent: z.string() })

export const installCalls = {
  /** The npm package of an agent's adapter, and where it would go. */
  'install.plan': takes(agent).gives<{ name: string; version: string; folder: string }>(),
  /** Starts the install, or joins the one under way. Gives false if it was cancelled. */
  'install.start': takes(agent).gives<boolean>(),
  'install.cancel': takes(agent).gives(),
}

export interface InstallEvents {
  'install.progress': { agent: string; bytes: number }
}
