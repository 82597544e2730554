/** What the user has written and not sent, as it is stored. */
import { z } from 'zod'
import { optionChoice, storedBlock } from './ipc/chat'
import { onMachine, sessionRef } from './ipc/session-ref'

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

export const commentedLines = z.object({
  /** As the agent is to read it: relative to the session's folder, or absolute. */
  path: z.string(),
  /** `old` counts the lines of the file as it was before the change. */
  side: z.enum(['old', 'new']),
  from: z.int().positive(),
  to: z.int().positive(),
})
export type CommentedLines = z.infer<typeof commentedLines>

/** What the first of some new lines and its neighbours say, by which they are found when they have moved. */
export const surroundings = z.object({ above: z.array(z.string()), line: z.string(), below: z.array(z.string()) })
export type Surroundings = z.infer<typeof surroundings>

/** Without `lines`, it quotes a reply. */
const comment = z.object({
  id: z.string(),
  lines: commentedLines.optional(),
  around: surroundings.optional(),
  quote: z.string(),
  text: z.string(),
})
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
