import { z } from 'zod'
import { longest, type SessionRef, thisMachine } from '../session'

export const sessionRef = z.object({
  machine: z.string().min(1).max(longest.machine),
  agent: z.string().min(1).max(longest.agent),
  sessionId: z.string().min(1).max(longest.sessionId),
}) satisfies z.ZodType<SessionRef>

/** A call that names no machine is for this one. */
export const onMachine = z.object({ machine: sessionRef.shape.machine.default(thisMachine) })
