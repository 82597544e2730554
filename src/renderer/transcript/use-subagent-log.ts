import { useEffect, useEffectEvent } from 'react'
import { findRow } from '../../shared/fold'
import { settle } from '../../shared/problem'
import { isOpenCall, rowId, type ToolRow } from '../../shared/rows'
import { type SessionRef, sessionKey } from '../../shared/session'
import { holds, readBack } from '../session/pages'
import { addToView, useView } from '../session/view'
import { childOf } from './nested-rows'
import { readSubagent, type SubagentLog, useSubagentLogs } from './subagent-logs'

/** A call can end while its subagent works on in the background, so a quiet log is still looked at, though ever less often. */
const pollMs = { soonest: 500, whileRunning: 1000, latest: 16_000 }

/** The log of a call's subagent, which is followed for as long as it is shown. */
export function useSubagentLog(
  parent: SessionRef,
  call: ToolRow,
  wanted: boolean,
  live: boolean,
): SubagentLog | undefined {
  const child = childOf(parent, call)
  const key = child && sessionKey(child)
  const unfinished = isOpenCall(call)
  const look = useEffectEvent(() => (child ? readSubagent(child) : lookForChild(parent, call)))

  useEffect(() => {
    if (!wanted || (!key && !unfinished)) return undefined
    const end = () => key && useSubagentLogs.getState().get(key)?.end
    let current = true
    let timer: ReturnType<typeof setTimeout> | undefined
    async function poll(waitedMs: number): Promise<void> {
      const seen = end()
      if (!document.hidden) await look()
      const longest = live || unfinished ? pollMs.whileRunning : pollMs.latest
      const waitMs = end() === seen ? Math.min(2 * waitedMs, longest) : pollMs.soonest
      if (current) timer = setTimeout(() => void poll(waitMs), waitMs)
    }
    void poll(pollMs.soonest / 2)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [key, wanted, live, unfinished])
  return useSubagentLogs((logs) => (wanted && key ? logs.get(key) : undefined))
}

/** A call may be logged before its subagent has a log. Reading it again later gives the link. */
async function lookForChild(session: SessionRef, call: ToolRow): Promise<void> {
  const id = rowId(call)
  const outcome = await settle(() => readBack(session, undefined, () => true))
  const logged = 'value' in outcome ? findRow(outcome.value.transcript, id) : undefined
  const childSessionId = logged?.type === 'tool_call' ? logged.childSessionId : undefined
  if (childSessionId && holds(useView.getState().transcript, id))
    addToView([{ type: 'event', event: { type: 'tool_call', id: call.id, childSessionId } }])
}
