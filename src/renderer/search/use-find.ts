import { useEffect, useEffectEvent, useState } from 'react'
import { type SessionRef, sessionKey } from '../../shared/session'
import { clearJump, type Target, useJump } from '../session/jump'
import { type MatchRun, useMatches } from './use-matches'

type Spot = Pick<Target, 'rowId' | 'under' | 'nth'>

export interface FindQuery {
  text: string
  toolOutput: boolean
  /** The match to start from. The newest by default. */
  from?: Spot
}

/** Steps through a session's matches. The reader stays on theirs while others are found before or after it. */
export function useFind(session: SessionRef, query: FindQuery) {
  const { text, toolOutput, from } = query
  const { runs, complete, problem } = useMatches(session, text, toolOutput)
  const count = runs.reduce((sum, run) => sum + run.count, 0)

  const [stepped, setStepped] = useState<{ query: FindQuery; spot: Spot; index: number; steps: number }>()
  const chosen = stepped?.query === query ? stepped : undefined
  // A prompt gets another id when the log takes over from the agent, but keeps its turn.
  const index = indexOf(runs, chosen?.spot ?? from) ?? Math.min(chosen?.index ?? Infinity, count - 1)
  const spot = spotAt(runs, index)
  if (complete && spot && !chosen) setStepped({ query, spot, index, steps: 0 })

  const show = useEffectEvent(() => {
    if (spot) useJump.setState({ session: sessionKey(session), target: { ...spot, text, toolOutput } })
    else if (!from) clearJump()
  })
  const place = JSON.stringify([text, spot, chosen?.steps ?? 0])
  useEffect(() => show(), [place])

  function step(by: number): void {
    const next = (index + by + count) % count
    const nextSpot = spotAt(runs, next)
    if (nextSpot) setStepped({ query, spot: nextSpot, index: next, steps: (chosen?.steps ?? 0) + 1 })
  }
  return { position: index + 1, count, complete, problem, step }
}

function indexOf(runs: MatchRun[], { rowId, under = [], nth = 0 }: Spot = {}): number | undefined {
  let before = 0
  for (const run of runs) {
    if (run.rowId === rowId && run.under.at(-1) === under.at(-1) && nth < run.first + run.count)
      return before + Math.max(0, nth - run.first)
    before += run.count
  }
  return undefined
}

function spotAt(runs: MatchRun[], index: number): Spot | undefined {
  let before = 0
  for (const { rowId, under, first, count } of runs) {
    if (index < before + count) return { rowId, under, nth: first + index - before }
    before += count
  }
  return undefined
}
