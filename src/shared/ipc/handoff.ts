/** Giving one session's work to another. */
import { takes } from './declare'
import { sessionRef } from './session-ref'

export interface HeldMode {
  /** In the agent's words. Absent for one that has no modes. */
  name?: string
  /** None of the agent's modes is known to be as strict as the original's. */
  mayBeLooser: boolean
}

export const handoffCalls = {
  /** What another agent is told of the session, made from its log. No model is asked. */
  'handoff.brief': takes(sessionRef).gives<string>(),
  /** Puts a fresh session in a mode that is no looser than the original's, nor than the one that it started in. */
  'handoff.holdMode': takes(sessionRef.extend({ original: sessionRef })).gives<HeldMode>(),
}
