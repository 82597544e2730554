/** What Rejoin stores for the user. None of it is conversation. */
import { z } from 'zod'
import { optionChoice, storedBlock } from './ipc/chat'
import { onMachine, sessionRef } from './ipc/session-ref'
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

/** `continuedIn` has the keys of the sessions that took over its work, oldest first. */
export const marks = z
  .object({ pinned: z.boolean(), hidden: z.boolean(), unread: z.boolean(), continuedIn: z.array(z.string()) })
  .partial()
export type Marks = z.infer<typeof marks>

/** A `muted` folder's sessions raise no notification. */
export const folderMarks = z.object({ hidden: z.boolean(), muted: z.boolean() }).partial()
export type FolderMarks = z.infer<typeof folderMarks>

export const allMarks = z.object({
  /** By session key. */
  sessions: z.record(z.string(), marks).default({}),
  /** By folder key. */
  folders: z.record(z.string(), folderMarks).default({}),
})
export type AllMarks = z.infer<typeof allMarks>

/** `to` is the session that it was meant for, where that is known. */
const storedMessage = z.object({
  id: z.string(),
  at: z.number(),
  blocks: z.array(storedBlock),
  to: sessionRef.optional(),
})
export type StoredMessage = z.infer<typeof storedMessage>

const choices = z.object({
  machine: onMachine.shape.machine,
  agent: z.string(),
  cwd: z.string(),
  worktree: z.boolean().optional(),
  /** The ref that the worktree starts from, and the name that the user typed for its branch. */
  base: z.string().optional(),
  branch: z.string().optional(),
  /** A worktree outlives a send that failed, and serves the next try. */
  madeWorktree: z.string().optional(),
  /** The session whose mode, model and effort the new one starts with. */
  like: sessionRef.optional(),
  options: z.array(optionChoice),
})
export type Choices = z.infer<typeof choices>

const commentedLines = z.object({
  /** As the agent is to read it: relative to the session's folder, or absolute. */
  path: z.string(),
  /** `old` counts the lines of the file as it was before the change. */
  side: z.enum(['old', 'new']),
  from: z.int().positive(),
  to: z.int().positive(),
})
export type CommentedLines = z.infer<typeof commentedLines>

/** Without `lines`, it quotes a reply. */
const comment = z.object({ id: z.string(), lines: commentedLines.optional(), quote: z.string(), text: z.string() })
export type Comment = z.infer<typeof comment>

export const draft = z.object({
  text: z.string(),
  comments: z.array(comment).optional(),
  attachments: z.array(storedBlock).default([]),
  /** Messages that no log was known to have yet. One that is stored as bare content has no time to look for it by. */
  queued: z
    .array(storedMessage.or(z.array(storedBlock)))
    .default([])
    .transform((messages) =>
      messages.map((message, index): StoredMessage => {
        return Array.isArray(message) ? { id: `bare-${index}`, at: Number.MAX_SAFE_INTEGER, blocks: message } : message
      }),
    ),
  /** The id of the queued message whose new text `text` is. */
  editing: z.string().optional(),
  choices: choices.optional(),
})
export type Draft = z.infer<typeof draft>
