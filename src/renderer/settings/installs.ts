/** Installs go on when their dialog is closed, so their state lives here. */
import { create } from 'zustand'
import { type Problem, toProblem } from '../../shared/problem'
import { call, on } from '../app/ipc'

type Install = { phase: 'running'; bytes: number } | { phase: 'failed'; problem: Problem } | { phase: 'done' }

/** By agent id. */
export const useInstalls = create<Record<string, Install | undefined>>(() => ({}))

on('install.progress', ({ agent, bytes }) => {
  if (useInstalls.getState()[agent]?.phase === 'running') useInstalls.setState({ [agent]: { phase: 'running', bytes } })
})

/** Undefined when it was cancelled. */
export async function runInstall(agent: string): Promise<Install | undefined> {
  useInstalls.setState({ [agent]: { phase: 'running', bytes: 0 } })
  const result = await call('install.start', { agent }).then(
    (installed): Install | undefined => (installed ? { phase: 'done' } : undefined),
    (error: unknown): Install => ({ phase: 'failed', problem: toProblem(error) }),
  )
  useInstalls.setState({ [agent]: result })
  return result
}
