import { createContext } from 'react'
import type { RowId } from '../../shared/rows'
import { localRef, type SessionRef } from '../../shared/session'

/** The session whose log the rows below here come from: the one in view, or a subagent's. */
export const RowSource = createContext<SessionRef>(localRef('', ''))

/** The subagent call that the rows below here are nested under. */
export const ParentCall = createContext<RowId | undefined>(undefined)
