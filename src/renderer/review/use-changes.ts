/** Git's answer for the session in view. */
import { useDeferredValue, useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from 'react'
import type { Changes } from '../../shared/ipc/review'
import { type Outcome, type Problem, settle } from '../../shared/problem'
import { sessionKey, type SessionSummary } from '../../shared/session'
import { call, on } from '../app/ipc'
import { usePresences } from '../app/presences'
import { sleep } from '../app/sleep'
import { report } from '../app/toasts'
import type { Choice } from './scope'

export interface Answer {
  /** Absent until the first answer for this scope. */
  changes?: Changes
  problem?: Problem
  refresh: () => void
}

interface Pace {
  delayMs: number
  restPerWork: number
}

const paces = {
  /** While files keep changing, git is at work for a fifth of the time at most. */
  shown: { delayMs: 0, restPerWork: 4 },
  /** Stepping through sessions runs no git, and the start of a reply has the cores to itself. */
  behind: { delayMs: 400, restPerWork: 20 },
}
const shortestRestMs = 200

/** Behind another tab the files are not watched, and git is asked only when the session or the user has done something. */
export function useChanges(session: SessionSummary, scope: Choice | undefined, isChosen: boolean): Answer {
  const { machine, agent, sessionId, cwd, folderMissing, updatedAt } = session
  const inSight = useSyncExternalStore(onVisibility, () => !document.hidden)
  const [answer, setAnswer] = useState<{ scope?: Choice; outcome: Outcome<Changes> }>()
  const refresh = useRef(() => {})
  const outcome = answer && answer.scope === scope ? answer.outcome : undefined
  // An answer that is at hand is painted before git is set to work.
  const wasChosen = useDeferredValue(isChosen)
  const isShown = outcome ? wasChosen : isChosen

  useEffect(() => {
    if (!inSight || scope?.kind === 'log') return undefined
    const subject = { machine, agent, sessionId, cwd }
    const key = sessionKey(subject)
    const ended = new AbortController()
    const look = paced(paces[isShown ? 'shown' : 'behind'], ended.signal, async () => {
      const next = await settle(() => call('review.changes', { ...subject, scope }))
      if (ended.signal.aborted) return
      setAnswer((last) =>
        last && last.scope === scope && isSame(last.outcome, next) ? last : { scope, outcome: next },
      )
    })
    refresh.current = look
    look()
    addEventListener('focus', look, { signal: ended.signal })
    const subscriptions = [
      on('review.stale', (stale) => stale.cwd === cwd && look()),
      on('undo.changed', (ref) => sessionKey(ref) === key && look()),
      // No watch tells of a terminal's turn, which becomes the latest, or of calls in a folder without a repository.
      usePresences.subscribe(({ [key]: now }, { [key]: before }) => {
        if (now?.status !== before?.status || now?.call?.id !== before?.call?.id) look()
      }),
    ]
    return () => {
      ended.abort()
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }, [machine, agent, sessionId, cwd, folderMissing, scope, inSight, isShown])

  const lookBehind = useEffectEvent(() => isShown || refresh.current())
  useEffect(() => void lookBehind(), [updatedAt])

  const changes = outcome && 'value' in outcome ? outcome.value : undefined
  const problem = outcome && 'problem' in outcome ? outcome.problem : undefined
  const watches = inSight && isShown && (problem !== undefined || (changes?.kind === 'compared' && changes.live))
  useEffect(() => {
    if (!watches) return undefined
    // What keeps git from watching also keeps it from answering, which is shown.
    call('review.watch', { machine, agent, sessionId, cwd }).catch(() => refresh.current())
    return () => void call('review.unwatch', { machine }).catch(report)
  }, [machine, agent, sessionId, cwd, watches])

  useEffect(() => () => void call('review.leave', { machine }).catch(report), [machine])

  return { changes, problem, refresh: () => refresh.current() }
}

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

function isSame(a: Outcome<Changes>, b: Outcome<Changes>): boolean {
  const idOf = (outcome: Outcome<Changes>) =>
    'value' in outcome && outcome.value.kind === 'compared' ? outcome.value.id : JSON.stringify(outcome)
  return idOf(a) === idOf(b)
}

/** A request after a quiet spell runs after the delay, and those that come meanwhile share one further run. */
function paced({ delayMs, restPerWork }: Pace, signal: AbortSignal, work: () => Promise<void>): () => void {
  let wanted = false
  let busy = false
  async function run(): Promise<void> {
    busy = true
    if (delayMs > 0) await sleep(delayMs)
    while (wanted && !signal.aborted) {
      wanted = false
      const started = performance.now()
      await work()
      await sleep(Math.max(delayMs, shortestRestMs, restPerWork * (performance.now() - started)))
    }
    busy = false
  }
  return () => {
    wanted = true
    if (!busy) void run()
  }
}
