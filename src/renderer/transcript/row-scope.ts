import { createContext } from 'react'
import { localRef, type SessionRef } from '../../shared/session'

/** The session whose log the rows below here come from: the one in view, or a subagent's. */
export const RowSource = createContext<SessionRef>(localRef('', ''))
