/** What live sessions are doing, and the programs that have them open. */
import { z } from 'zod'
import type { Presence, PresenceChange } from '../presence'
import { takes } from './declare'
import { sessionRef } from './session-ref'

export interface Reached {
  /** The tmux pane that was selected. */
  pane?: string
  /** The terminal's window was brought to the front. */
  raised: boolean
}

/** The process that the user was shown. A call fails if it no longer has the session. */
const held = sessionRef.extend({ process: z.object({ pid: z.int().min(2), started: z.number() }) })

export const presenceCalls = {
  'presence.list': takes(z.void()).gives<Presence[]>(),
  'presence.goTo': takes(held).gives<Reached>(),
  /** Asks an idle terminal program to end, and resolves once it has. It is never killed. */
  'presence.takeOver': takes(held).gives(),
}

export interface PresenceEvents {
  'presence.changed': PresenceChange[]
}
