import { z } from 'zod'

export const changeScope = z.discriminatedUnion('kind', [
  /** Without `turn`, the latest. */
  z.object({ kind: z.literal('turn'), turn: z.string().max(500).optional() }),
  z.object({ kind: z.enum(['session', 'uncommitted', 'branch']) }),
])
export type ChangeScope = z.infer<typeof changeScope>

export const reviewCalls = {}

export interface ReviewEvents {}
