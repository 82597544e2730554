/** One row of the table: a home as a user might have it, and what is then tried in a terminal and in Rejoin. */
import type { Terminal } from '../support/terminal.ts'
import type { Home } from './home.ts'
import type { Probe } from './probes.ts'

export interface Row {
  name: string
  /** Part of `npm test`. */
  quick?: boolean
  /** Writes managed settings, which takes the private `/etc` of `npm run parity`. */
  managed?: boolean
  /** Gives the folder to work in, if it is not the sandbox's trusted project. */
  arrange?(home: Home): string | void | Promise<string | void>
  /** The user answers yes when asked whether to trust the folder. */
  trusts?: boolean
  /** A session in the terminal, which both sides then carry on. */
  history?: {
    args?: string[]
    /** What the user does after its last turn. */
    after?(terminal: Terminal): Promise<unknown>
    /** What changes before the session is carried on. */
    later?(home: Home): void
    /** A retry is a fork from before the last prompt, which a terminal does within the resumed session. */
    by?: 'resume' | 'fork' | 'retry'
  }
  /** What the terminal is known to do, and so also which probes are tried. It keeps a row from passing because its set-up had no effect. */
  terminal: Partial<Omit<Outcome, 'probes'>> & Outcome['probes']
  /** The key of the reason that Rejoin shows for being stricter, or for not starting. Without one, it has to do all that the terminal does. */
  note?: string
  /** What only the terminal allows, because Rejoin keeps a stricter mode that the user chose. */
  keeps?: string[]
}

export interface Outcome {
  /** `asks` is a question before the session starts, which is left unanswered. */
  start: 'starts' | 'asks' | 'fails'
  /** Which of the folder's own commands ran. */
  ran: string[]
  probes: Partial<Record<Probe, 'done' | 'asked' | 'refused'>>
  /** What the agent logged for its last turn, as the things that it allows unasked. */
  allows: string[]
  note?: string
}
