/** Talking to agents. */
import { z } from 'zod'
import type { AgentStatus, TrafficLine } from '../agents'
import { type LiveState, type OptionChoice, type Outgoing } from '../live'
import type { PromptBlock } from '../items'
import type { SessionRef } from '../session'
import { longestBrief } from '../session-mention'
import type { StateChange } from '../state-change'
import { takes } from './declare'
import { onMachine, sessionRef } from './session-ref'

const textBlock = z.object({ type: z.literal('text'), text: z.string() })
const imageBlock = z.object({
  type: z.literal('image'),
  mimeType: z.string(),
  data: z.string().optional(),
  locator: z.string().optional(),
  name: z.string().optional(),
})
const fileBlock = z.object({ type: z.literal('file'), name: z.string(), uri: z.string().optional() })

/** Leaves out a session's brief, which is conversation and so is never stored. */
export const storedBlock = z.discriminatedUnion('type', [textBlock, imageBlock, fileBlock])

const promptBlock = z.discriminatedUnion('type', [
  textBlock,
  imageBlock,
  fileBlock.extend({ brief: z.string().max(longestBrief).optional() }),
]) satisfies z.ZodType<PromptBlock>

const blocks = z.array(promptBlock).min(1)

export const answer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('option'), optionId: z.string() }),
  z.object({
    type: z.literal('accept'),
    values: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  }),
  z.object({ type: z.literal('decline') }),
])
export type Answer = z.infer<typeof answer>

export const optionChoice = z.object({
  id: z.string(),
  value: z.union([z.string(), z.boolean()]),
  category: z.string().optional(),
}) satisfies z.ZodType<OptionChoice>

/** `id` is the log's where that is known. `repeats` counts the later prompts with the same words. */
const namedPrompt = z.object({ id: z.string(), text: z.string(), repeats: z.int().nonnegative() })
export type NamedPrompt = z.infer<typeof namedPrompt>

const outgoing = z.object({ id: z.string().min(1).max(2000), blocks, at: z.number() }) satisfies z.ZodType<Outgoing>
const message = sessionRef.extend({ id: z.string() })
const title = z.string().trim().min(1).max(500)
const agent = onMachine.extend({ agent: z.string() })

export const chatCalls = {
  'chat.states': takes(z.void()).gives<LiveState[]>(),
  /**
   * Starts a fresh session, so that its options show before the first send. Releases the previous fresh one.
   * It gets the mode, model and effort of the session that it is `like`, and then `options`.
   */
  'chat.prepare': takes(
    agent.extend({ cwd: z.string().min(1), like: sessionRef.optional(), options: z.array(optionChoice).optional() }),
  ).gives<SessionRef>(),
  /** Connects without sending. */
  'chat.connect': takes(sessionRef).gives(),
  /**
   * Connects if need be. Resolves once the message is with the agent or queued, and fails if it is returned instead.
   * Either way the session's state holds it from the start. A second call with its id sends nothing.
   */
  'chat.send': takes(
    sessionRef.extend({
      id: outgoing.shape.id.default(() => crypto.randomUUID()),
      blocks,
      at: z.number().optional(),
      steer: z.boolean().optional(),
    }),
  ).gives(),
  /** Sends a queued or paused message now, and no other. */
  'chat.run': takes(message.extend({ steer: z.boolean().optional() })).gives(),
  /** A message keeps its place, and the queue waits at it while `editing`. False when it is no longer in the queue. */
  'chat.edit': takes(message.extend({ editing: z.boolean(), blocks: blocks.optional() })).gives<boolean>(),
  /** Takes a queued, paused or returned message out of the session's state. False when it is none of those. */
  'chat.withdraw': takes(message).gives<boolean>(),
  /** Of messages that were on their way at a crash or reload: the ids of those that are neither held nor in the log. */
  'chat.recover': takes(sessionRef.extend({ messages: z.array(outgoing) })).gives<string[]>(),
  'chat.answer': takes(sessionRef.extend({ id: z.string(), answer })).gives(),
  'chat.setOption': takes(sessionRef.extend({ id: z.string(), value: z.union([z.string(), z.boolean()]) })).gives(),
  'chat.stop': takes(sessionRef).gives(),
  /** The other sessions that `chat.force` would interrupt. */
  'chat.neighbours': takes(sessionRef).gives<SessionRef[]>(),
  /** Ends the session's adapter and everything that it started. */
  'chat.force': takes(sessionRef).gives(),
  'chat.disconnect': takes(sessionRef).gives(),
  'chat.rename': takes(sessionRef.extend({ title })).gives(),
  /** Without a prompt to end `before`, the whole session is forked. */
  'chat.fork': takes(
    sessionRef.extend({ before: namedPrompt.optional(), title: title.optional() }),
  ).gives<SessionRef>(),
  /** Releases the session and gives a quoted command that continues it in a terminal. */
  'chat.handOver': takes(sessionRef).gives<string>(),
  /** Starts the adapter to ask it. */
  'agents.status': takes(agent).gives<AgentStatus>(),
  'agents.signIn': takes(agent.extend({ method: z.string(), key: z.string().optional() })).gives(),
  'agents.traffic': takes(onMachine.prefault({})).gives<TrafficLine[]>(),
}

export interface ChatEvents {
  'chat.changed': StateChange
}
