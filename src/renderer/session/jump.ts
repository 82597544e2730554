/** Taking the reader to one row, which may be unloaded, collapsed, or in another session. */
import { create } from 'zustand'
import type { RowId } from '../../shared/rows'
import { type SessionRef, sessionKey } from '../../shared/session'
import { showSession, showTab, useNavigation } from '../app/navigation'

export interface Target {
  /** Absent for words in the session's title. */
  rowId?: RowId
  /** The subagent calls that the row is nested under, outermost first. */
  under?: RowId[]
  /** The words to mark in it. */
  text?: string
  /** Which of the row's matches, from 0. The first by default. */
  nth?: number
  /** The words were sought in tool output and thinking too. */
  toolOutput?: boolean
}

export const useJump = create<{ session?: string; target?: Target }>(() => ({}))

export function jumpTo(ref: SessionRef, target: Target): void {
  const { screen } = useNavigation.getState()
  if (screen.kind === 'session' && sessionKey(screen.ref) === sessionKey(ref)) showTab('transcript')
  else showSession(ref)
  useJump.setState({ session: sessionKey(ref), target })
}

export function clearJump(): void {
  useJump.setState({}, true)
}

/** Counts requests to go to the end of the transcript and follow it. */
export const useEndRequests = create(() => 0)

export function jumpToEnd(): void {
  useEndRequests.setState((count) => count + 1)
}
