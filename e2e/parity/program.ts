/** All that the table has to know of an agent's terminal program. Each one is described in `programs/`. */
import type { Model } from '../support/model.ts'
import type { Sandbox } from '../support/sandbox.ts'
import type { Terminal } from '../support/terminal.ts'
import type { Home } from './home.ts'

export interface Program {
  /** The agent's id in Rejoin. */
  agent: string
  command: string[]
  /** Puts it into a new sandbox, for one that is not in every sandbox. */
  install?(box: Sandbox, model: Model): unknown
  /** The arguments that resume or fork a session. */
  carryOn(sessionId: string, fork: boolean): string[]
  /** On screen once it takes a prompt. */
  ready: RegExp
  /** On screen while a turn runs. */
  busy: RegExp
  /** The questions before a session, and the keys that get past each. Only `trust` ones are a yes. */
  questions: { shows: string; trust?: boolean; keys?: string[] }[]
  /** Its question before a call, and the keys that say no. */
  permission: { shows: RegExp; refuse: string[] }
  /** Where `/exit` does not leave it. */
  quit?(terminal: Terminal): Promise<unknown>
  /** The id of the session that was begun last. */
  latestSession(home: Home): string | undefined
  /** What the policy of the last turn allows unasked, for an agent that logs it. */
  loggedPolicy?(home: Home): string[]
}
