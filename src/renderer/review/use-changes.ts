/** Git's answer for a session, kept current for as long as it is on screen. */
import { useEffect, useRef, useState, useSyncExternalStore } from 'react'
import type { Subject } from '../../shared/ipc/inspector'
import type { Changes, ChangeScope } from '../../shared/ipc/review'
import { type Outcome, type Problem, settle } from '../../shared/problem'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { call, on } from '../app/ipc'
import { usePresences } from '../app/presences'
import { report } from '../app/toasts'
import type { Choice } from './scope'

export interface Answer {
  /** Absent until the first answer for this scope. */
  changes?: Changes
  problem?: Problem
  refresh: () => void
}

/** While files keep changing, git is at work for a fifth of the time at most. */
const restPerWork = 4
const shortestRestMs = 200

const earlyMs = 1500

let early: { key: string; scope?: ChangeScope; at: number; outcome: Promise<Outcome<Changes>> } | undefined

/** Asks while the pointer is on its way to a click. The watch that follows corrects what changes meanwhile. */
export function askEarly(session: SessionSummary, scope: ChangeScope | undefined): void {
  const key = sessionKey(session)
  if (early?.key === key && performance.now() - early.at < earlyMs) return
  early = { key, scope, at: performance.now(), outcome: ask({ ...refOf(session), cwd: session.cwd }, scope) }
}

function takeEarly(key: string, scope: ChangeScope | undefined): Promise<Outcome<Changes>> | undefined {
  const asked = early
  early = undefined
  return asked?.key === key && asked.scope === scope && performance.now() - asked.at < earlyMs
    ? asked.outcome
    : undefined
}

function ask(subject: Subject, scope: ChangeScope | undefined): Promise<Outcome<Changes>> {
  return settle(() => call('review.changes', { ...subject, scope }))
}

export function useChanges(session: SessionSummary, scope: Choice | undefined): Answer {
  const { machine, agent, sessionId, cwd } = session
  const inSight = useSyncExternalStore(onVisibility, () => !document.hidden)
  const [answer, setAnswer] = useState<{ scope?: Choice; outcome: Outcome<Changes> }>()
  const refresh = useRef(() => {})

  useEffect(() => {
    if (!inSight || scope?.kind === 'log') return undefined
    const subject = { machine, agent, sessionId, cwd }
    const key = sessionKey(subject)
    const ended = new AbortController()
    const look = paced(ended.signal, async () => {
      const outcome = await (takeEarly(key, scope) ?? ask(subject, scope))
      if (ended.signal.aborted) return
      setAnswer((last) => (last && last.scope === scope && isSame(last.outcome, outcome) ? last : { scope, outcome }))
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
  }, [machine, agent, sessionId, cwd, scope, inSight])

  const outcome = answer && answer.scope === scope ? answer.outcome : undefined
  const changes = outcome && 'value' in outcome ? outcome.value : undefined
  const problem = outcome && 'problem' in outcome ? outcome.problem : undefined
  const watches = inSight && (problem !== undefined || (changes?.kind === 'compared' && changes.live))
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

/** A request after a quiet spell runs at once, and those that come meanwhile share one further run. */
function paced(signal: AbortSignal, work: () => Promise<void>): () => void {
  let wanted = false
  let busy = false
  async function run(): Promise<void> {
    busy = true
    while (wanted && !signal.aborted) {
      wanted = false
      const started = performance.now()
      await work()
      const restMs = Math.max(shortestRestMs, restPerWork * (performance.now() - started))
      await new Promise((resolve) => setTimeout(resolve, restMs))
    }
    busy = false
  }
  return () => {
    wanted = true
    if (!busy) void run()
  }
}
