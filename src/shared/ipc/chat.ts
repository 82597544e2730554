/** Talking to agents. */
import { z } from 'zod'
import type { AgentStatus, TrafficLine } from '../agents'
import type { ChannelState } from '../channel'
import type { PromptBlock } from '../items'
import type { SessionKey, SessionRef } from '../session'
import { takes } from './declare'
import { sessionRef } from './session-ref'

export const promptBlock = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('image'),
    mimeType: z.string(),
    data: z.string().optional(),
    locator: z.string().optional(),
    name: z.string().optional(),
  }),
  z.object({ type: z.literal('file'), name: z.string(), uri: z.string().optional() }),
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

const agent = z.object({ agent: z.string() })

export const chatCalls = {
  'chat.states': takes(z.void()).gives<ChannelState[]>(),
  /** Starts a fresh session, so that its options show before the first send. Releases the previous fresh one. */
  'chat.prepare': takes(agent.extend({ cwd: z.string().min(1) })).gives<SessionRef>(),
  /** Attaches without sending. */
  'chat.connect': takes(sessionRef).gives(),
  /** Attaches if need be. Resolves once the prompt is with the agent or queued; until then the draft must be kept. */
  'chat.send': takes(sessionRef.extend({ blocks, steer: z.boolean().optional() })).gives(),
  /** Takes a message out of the queue, or acknowledges `unsent`. False when it has been sent meanwhile. */
  'chat.withdraw': takes(sessionRef.extend({ id: z.string() })).gives<boolean>(),
  'chat.answer': takes(sessionRef.extend({ id: z.string(), answer })).gives(),
  'chat.setOption': takes(sessionRef.extend({ id: z.string(), value: z.union([z.string(), z.boolean()]) })).gives(),
  'chat.stop': takes(sessionRef).gives(),
  /** The other sessions that `chat.force` would interrupt. */
  'chat.neighbours': takes(sessionRef).gives<SessionRef[]>(),
  /** Ends the session's adapter and everything that it started. */
  'chat.force': takes(sessionRef).gives(),
  'chat.disconnect': takes(sessionRef).gives(),
  'chat.rename': takes(sessionRef.extend({ title: z.string().trim().min(1).max(500) })).gives(),
  /** `afterMessage` is the id of the last agent message to keep. Without it, the whole session is forked. */
  'chat.fork': takes(sessionRef.extend({ afterMessage: z.string().optional() })).gives<SessionRef>(),
  /** Releases the session and gives a quoted command that continues it in a terminal. */
  'chat.handOver': takes(sessionRef).gives<string>(),
  /** Starts the adapter to ask it. */
  'agents.status': takes(agent).gives<AgentStatus>(),
  'agents.signIn': takes(agent.extend({ method: z.string(), key: z.string().optional() })).gives(),
  'agents.traffic': takes(z.void()).gives<TrafficLine[]>(),
}

export interface ChatEvents {
  /** A null state means that the session was released. */
  'chat.state': { key: SessionKey; state: ChannelState | null }
}
