import type { MessageKey } from './locales'

/** A sentence from the catalogue, to be worded in the reader's language where it is shown. */
export interface Sentence {
  key: MessageKey
  values?: Record<string, string | number>
}

/** A next step that the window can offer as a button. */
export type Remedy =
  | 'retry'
  | 'connect'
  | 'reconnect'
  | 'fork'
  | 'continue'
  | 'trust'
  | 'sign-in'
  | 'install'
  | 'locate-folder'
  | 'settings'
  | 'connect-machine'
  | 'doctor'

export interface Problem extends Sentence {
  /** The cause in its source's own words, such as an adapter's last stderr. Untrusted text. */
  detail?: string
  remedies?: Remedy[]
  /** Where it arose, if that is another machine. */
  machine?: string
}

/** An error whose cause is known well enough to tell the user. */
export class Failure extends Error {
  readonly problem: Problem

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.detail ? `${problem.key}: ${problem.detail}` : problem.key, options)
    this.problem = problem
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function toProblem(error: unknown): Problem {
  return error instanceof Failure ? error.problem : { key: 'common.unexpected', values: { cause: messageOf(error) } }
}

/** Gives an error of `work` this problem's words, unless it has some of its own. */
export function blaming<T>(problem: Problem, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    const { key, values } = toProblem(error)
    throw key === 'common.unexpected' ? new Failure({ ...problem, detail: String(values?.cause) }) : error
  })
}

/** Errors lose their fields between processes and threads, so results cross as data. */
export type Outcome<T> = { value: T } | { problem: Problem }

export async function settle<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() }
  } catch (error) {
    return { problem: toProblem(error) }
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if ('problem' in outcome) throw new Failure(outcome.problem)
  return outcome.value
}
