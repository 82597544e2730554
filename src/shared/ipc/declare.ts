import type { z } from 'zod'

/** A question from the window to the main process. Main parses `input` before any handler sees it. */
export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  /** Carries the type only. */
  output?: { value: Output }
}

export function takes<Input extends z.ZodType>(input: Input): { gives<Output = void>(): Call<Input, Output> } {
  return { gives: () => ({ input }) }
}
