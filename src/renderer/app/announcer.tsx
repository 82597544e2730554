import { useEffect, useState } from 'react'
import { activityOf, type LiveState } from '../../shared/live'
import { useLiveStates } from './live'
import { agentName, t } from './preferences'
import { useSessions } from './sessions'

/** Tells a screen reader once that a turn ended or needs the user. The transcript itself stays silent as it streams. */
export function Announcer() {
  const [said, setSaid] = useState({ count: 0, text: '' })
  useEffect(
    () =>
      useLiveStates.subscribe((states, previous) => {
        for (const [key, state] of Object.entries(states)) {
          const news = newsOf(previous[key], state)
          if (!news) continue
          const title = useSessions.getState().byKey.get(key)?.title ?? t('common.untitled')
          const text = t(`session.announce.${news}`, { agent: agentName(state.agent), title })
          setSaid(({ count }) => ({ count: count + 1, text }))
        }
      }),
    [],
  )
  return (
    <div aria-live="polite" className="sr-only">
      <span key={said.count}>{said.text}</span>
    </div>
  )
}

function newsOf(before: LiveState | undefined, after: LiveState): 'waiting' | 'ended' | undefined {
  if (!before) return undefined
  if (activityOf(after) === 'waiting' && activityOf(before) !== 'waiting') return 'waiting'
  const wasRunning = before.phase.kind === 'working' || before.phase.kind === 'stopping'
  return wasRunning && after.phase.kind === 'idle' ? 'ended' : undefined
}
