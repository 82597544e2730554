/** What a subcommand is given, and what it gives back. */
import type { Language, Translate } from '../../shared/locales'
import { Failure } from '../../shared/problem'
import type { AgentEnvironments } from '../host/agents/environment'
import type { Environment } from '../host/environment'
import type { Library } from '../host/library/library'

export const options = {
  json: { type: 'boolean' },
  agent: { type: 'string' },
  cwd: { type: 'string' },
  limit: { type: 'string' },
  since: { type: 'string' },
  until: { type: 'string' },
  from: { type: 'string' },
  edited: { type: 'string' },
  phrase: { type: 'boolean' },
  newest: { type: 'boolean' },
  by: { type: 'string' },
  active: { type: 'boolean' },
  'tool-output': { type: 'boolean' },
  context: { type: 'boolean' },
  yes: { type: 'boolean' },
  machine: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

export type OptionName = keyof typeof options
export type Flags = { [Name in OptionName]?: (typeof options)[Name]['type'] extends 'string' ? string : boolean }

export interface Output {
  /** Prints a line, with escape codes removed. */
  line(text: string): void
  json(value: unknown): void
  /** Prints a line on stderr. */
  warn(text: string): void
  /** Shows how far long work has got, where stderr is a terminal. Each text replaces the last, and an empty one clears it. */
  status(text: string): void
  /** The terminal's width. Absent in a pipe, which gets whole values and no styling. */
  columns?: number
}

export interface Invocation {
  /** What follows the command's name, in the number that its table entry allows. */
  operands: string[]
  flags: Flags
  environment: Environment
  byAgent: AgentEnvironments
  library: Library
  language: Language
  t: Translate
  out: Output
}

/** The command line itself is wrong, which exits with 2. */
export class Misuse extends Failure {}

/** Gives the exit code, 0 by default. A thrown `Failure` is printed as a sentence, and exits with 1. */
export type Command = (invocation: Invocation) => Promise<number | void>
