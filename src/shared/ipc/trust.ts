/** The folders in which the user has let an agent start. */
import { z } from 'zod'
import { takes } from './declare'
import { onMachine } from './session-ref'

export const trustedFolder = z.object({
  agent: z.string().min(1),
  folder: z.string().min(1),
  /** What the agent asks about one by one, and was in the folder when the user answered. */
  approvals: z.array(z.string()).optional(),
})
export type TrustedFolder = z.infer<typeof trustedFolder>

export const trustCalls = {
  /** Answers the problem `trust.needed`, for the folder that it names. `shown` is its detail. */
  'trust.grant': takes(
    onMachine.extend({ agent: z.string(), cwd: z.string().min(1), shown: z.string().optional() }),
  ).gives(),
  /** Only the answers that were given in Rejoin. */
  'trust.list': takes(onMachine.prefault({})).gives<TrustedFolder[]>(),
  'trust.withdraw': takes(trustedFolder.extend(onMachine.shape)).gives(),
}
