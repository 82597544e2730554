/** The first line each way between a link and the host. Every version has to understand every other's. */
import { z } from 'zod'
import type { HostListener } from '../../shared/ipc'
import type { Language } from '../../shared/locales'

export const greeting = z.object({
  build: z.string(),
  /** Names one run of the app. Its earlier link is cut, so that nothing more arrives over that. */
  client: z.string(),
  /** `replace` ends a host of another build even if it is in use. `end` asks an unused host to go. */
  wish: z.enum(['join', 'replace', 'end']),
})
export type Greeting = z.infer<typeof greeting>

export const reply = z.union([
  /** `instance` names one run of the host. */
  z.object({ instance: z.string().max(100), home: z.string().max(4096) }),
  /** It has work under way, serves another computer, or is on its way out. */
  z.object({ refusal: z.enum(['busy', 'shared', 'leaving']) }),
])
export type Reply = z.infer<typeof reply>

/** What the host serves to a link. */
export interface FarHost {
  call(name: string, input?: unknown): Promise<unknown>
  listen(listener: HostListener): () => void
}

export const printed = z.union([
  z.object({ line: z.string() }),
  z.object({ status: z.string() }),
  z.object({ warning: z.string() }),
  z.object({ exit: z.int().min(0).max(3) }),
  z.object({ json: z.unknown() }),
])

/** What a subcommand serves in its place. */
export interface FarCommand {
  run(
    args: string[],
    terminal: { language: Language; columns?: number },
    listener: (output: z.infer<typeof printed>) => void,
  ): () => void
}
