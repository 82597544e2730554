/** What Rejoin stores for the user. None of it is conversation. */
import { z } from 'zod'
import { promptBlock } from './ipc/chat'

const command = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
})
export type Command = z.infer<typeof command>

export const settings = z.object({
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  language: z.enum(['system', 'en', 'zh']).default('system'),
  notifications: z.boolean().default(true),
  idleMinutes: z.number().positive().max(1440).default(10),
  launchAtLogin: z.boolean().default(false),
  /** A command that opens a file, such as `code`. Empty: files are revealed in the file manager. */
  editor: z.string().default(''),
  /** Replaces a built-in agent's adapter command, by agent id. */
  commands: z.record(z.string(), command).default({}),
  customAgents: z
    .array(command.extend({ id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/), name: z.string().min(1) }))
    .default([]),
})
export type Settings = z.infer<typeof settings>

export const marks = z.object({ pinned: z.boolean(), hidden: z.boolean(), unread: z.boolean() }).partial()
export type Marks = z.infer<typeof marks>

export const draft = z.object({
  text: z.string(),
  attachments: z.array(promptBlock).default([]),
  /** Messages that were waiting for a turn to end, kept here so that they outlive a crash. */
  queued: z.array(z.array(promptBlock)).default([]),
})
export type Draft = z.infer<typeof draft>
