/** The user's settings, as they are stored. */
import { z } from 'zod'
import { machineName } from './machines'

const command = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
})
export type Command = z.infer<typeof command>

export const machine = z.object({
  /** Its ssh destination, unless it has a `command`. */
  name: z.string().regex(machineName),
  /** In place of ssh: a command that runs its further arguments there, such as `docker exec -i box`. */
  command: command.optional(),
  /** As the setting of that name, for the adapters there. */
  commands: z.record(z.string(), command).optional(),
})
export type Machine = z.infer<typeof machine>

export const settings = z.object({
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  language: z.enum(['system', 'en', 'zh']).default('system'),
  notifications: z.boolean().default(true),
  /** Also for sessions in other programs. */
  terminalNotifications: z.boolean().default(true),
  idleMinutes: z.number().positive().max(1440).default(10),
  launchAtLogin: z.boolean().default(false),
  /** A command that opens a file, such as `code`. Empty: files are revealed in the file manager. */
  editor: z.string().default(''),
  /** Replaces a built-in agent's adapter command, by agent id. */
  commands: z.record(z.string(), command).default({}),
  customAgents: z
    .array(command.extend({ id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/), name: z.string().min(1) }))
    .default([]),
  machines: z.array(machine).max(50).default([]),
})
export type Settings = z.infer<typeof settings>
