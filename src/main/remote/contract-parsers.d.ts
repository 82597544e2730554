/** Written by `scripts/contract-parsers.ts`. */
declare module 'virtual:contract-parsers' {
  import type { z } from 'zod'

  const parsersWith: (leaves: Record<'unknown' | 'number' | 'machine' | 'sessionKey', z.ZodType>) => {
    answers: z.ZodObject<Record<string, z.ZodType>>
    events: z.ZodObject<Record<string, z.ZodType>>
    problem: z.ZodType
  }
  export default parsersWith
}
