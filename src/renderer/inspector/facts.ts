/**
 * The facts of the session in view. Components say what they need while they are mounted, and the main process is asked
 * for the most that any of them needs, so that no log is read for something that is not on screen.
 */
import { useEffect } from 'react'
import { create } from 'zustand'
import type { Facts } from '../../shared/inspector/facts'
import type { FactsUpdate, Need } from '../../shared/ipc/inspector'
import type { Cursor } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import { refOf, sessionKey } from '../../shared/session'
import { call, on } from '../app/ipc'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { useView } from '../session/view'

export const useFacts = create<Partial<Facts> & { problem?: Problem }>(() => ({}))

const greatestFirst: Need[] = ['all', 'forgotten', 'tasks']
const needs: Need[] = []
const watch: { id: number; session?: string; cwd?: string; need?: Need; loadedFrom?: Cursor } = { id: 0 }

export function useNeed(need: Need | undefined): void {
  useEffect(() => {
    if (!need) return undefined
    needs.push(need)
    queueMicrotask(sync)
    return () => {
      needs.splice(needs.indexOf(need), 1)
      queueMicrotask(sync)
    }
  }, [need])
}

/** Resolves once the main process has been told what the components that are now mounting need. */
export async function watching(): Promise<void> {
  await Promise.resolve()
  sync()
}

export function watchAgain(): void {
  watch.need = undefined
  useFacts.setState({ problem: undefined })
  sync()
}

function sync(): void {
  const { summary, before } = useView.getState()
  const session = summary && sessionKey(summary)
  // The folder can be located while the session is in view.
  const cwd = session && (useSessions.getState().byKey.get(session) ?? summary).cwd
  if (session !== watch.session || cwd !== watch.cwd) {
    if (watch.session) call('inspector.leave').catch(report)
    Object.assign(watch, { id: watch.id + 1, session, cwd, need: undefined })
    useFacts.setState({}, true)
  }
  const need = greatestFirst.find((candidate) => needs.includes(candidate))
  const loadedFrom = need === 'forgotten' ? before : undefined
  if (!summary || (need === watch.need && loadedFrom === watch.loadedFrom)) return
  Object.assign(watch, { need, loadedFrom })
  const id = ++watch.id
  call('inspector.watch', { ...refOf(summary), cwd: cwd ?? '', id, need, loadedFrom }).catch((error: unknown) =>
    apply({ id, facts: {}, problem: toProblem(error) }),
  )
}

function apply({ id, facts, callsFrom, problem }: FactsUpdate): void {
  if (id !== watch.id) return
  useFacts.setState(({ calls = [] }) => ({
    ...facts,
    ...(facts.calls && { calls: [...calls.slice(0, callsFrom ?? 0), ...facts.calls] }),
    problem,
  }))
}

on('inspector.update', apply)
useSessions.subscribe(({ byKey }) => {
  const cwd = byKey.get(watch.session ?? '')?.cwd
  if (cwd !== undefined && cwd !== watch.cwd) sync()
})
useView.subscribe(
  ({ summary, before }, previous) => (summary !== previous.summary || before !== previous.before) && sync(),
)
