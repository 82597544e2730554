/** What only the desktop asks of a host, and hears from it. */
import { z } from 'zod'
import type { Problem } from '../problem'
import type { SessionSummary } from '../session'
import { settings } from '../settings'
import { takes } from './declare'
import { parcelCalls } from './install'
import { onMachine, sessionRef } from './session-ref'

export const hostOnlyCalls = {
  ...parcelCalls,
  'host.configure': takes(settings).gives(),
  /** Releases every session, ends every process and writes what is unsaved. */
  'host.shutdown': takes(z.void()).gives(),
  /** Also finds a session that is not listed yet, or never is, such as a subagent's. */
  'session.find': takes(onMachine.extend({ sessionId: z.string(), agent: z.string().optional() })).gives<
    SessionSummary | undefined
  >(),
  'session.markdown': takes(sessionRef.extend({ language: z.enum(['en', 'zh']) })).gives<string>(),
}

export interface HostOnlyEvents {
  'host.problem': Problem
}
