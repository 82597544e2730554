import { z } from 'zod'
import { longest, type SessionRef } from '../session'

export const sessionRef = z.object({
  machine: z.string().min(1).max(longest.machine),
  agent: z.string().min(1).max(longest.agent),
  sessionId: z.string().min(1).max(longest.sessionId),
}) satisfies z.ZodType<SessionRef>
