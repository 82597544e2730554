/** Installs go on when their dialog is closed, so their state lives here. */
import { create } from 'zustand'
import type { InstallProgress } from '../../shared/ipc/install'
import { type Problem, toProblem } from '../../shared/problem'
import { call, on } from '../app/ipc'

type Install = ({ phase: 'running' } & InstallProgress) | { phase: 'failed'; problem: Problem } | { phase: 'done' }

export const useInstalls = create<Record<string, Install | undefined>>(() => ({}))

export function installKey(machine: string, agent: string): string {
  return `${agent}@${machine}`
}

on('install.progress', ({ machine, agent, ...progress }) => {
  const key = installKey(machine, agent)
  if (useInstalls.getState()[key]?.phase === 'running')
    useInstalls.setState({ [key]: { phase: 'running', ...progress } })
})

/** Undefined when it was cancelled. */
export async function runInstall(machine: string, agent: string): Promise<Install | undefined> {
  const key = installKey(machine, agent)
  useInstalls.setState({ [key]: { phase: 'running', bytes: 0 } })
  const result = await call('install.start', { machine, agent }).then(
    (installed): Install | undefined => (installed ? { phase: 'done' } : undefined),
    (error: unknown): Install => ({ phase: 'failed', problem: toProblem(error) }),
  )
  useInstalls.setState({ [key]: result })
  return result
}
