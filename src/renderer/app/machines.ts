/** The other machines: how each is linked, and which agents it has. */
import { createContext, useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { AgentChoice, AgentInfo } from '../../shared/agents'
import { isLinkDown, type MachinesOverview, type MachineState, type SshQuestion } from '../../shared/machines'
import type { Problem } from '../../shared/problem'
import { thisMachine } from '../../shared/session'
import { call } from './ipc'
import { usePreferences } from './preferences'

interface Machines {
  states: ReadonlyMap<string, MachineState>
  questions: SshQuestion[]
  /** As last known, so that paths read the same while a machine is offline. */
  homes: ReadonlyMap<string, string>
  agents: ReadonlyMap<string, AgentChoice>
}

export const useMachines = create<Machines>(() => ({
  states: new Map(),
  questions: [],
  homes: new Map(),
  agents: new Map(),
}))

/** The machine that paths and agents below here are on. */
export const OnMachine = createContext(thisMachine)

export function applyMachines({ states, questions }: MachinesOverview): void {
  const homes = new Map(useMachines.getState().homes)
  for (const [machine, state] of states) {
    if (state.kind !== 'online' || isOnline(machine)) continue
    homes.set(machine, state.home)
    // A failure shows as the machine's going offline.
    call('agents.list', { machine }).then(applyAgents, () => {})
  }
  useMachines.setState({ states: new Map(states), questions, homes })
}

export function applyAgents(choice: AgentChoice): void {
  if (choice.machine === thisMachine) usePreferences.setState(choice)
  else useMachines.setState(({ agents }) => ({ agents: new Map(agents).set(choice.machine, choice) }))
}

export function isOnline(machine: string): boolean {
  return machine === thisMachine || useMachines.getState().states.get(machine)?.kind === 'online'
}

/** Tries again when a call has failed for want of a link, and the link is back. */
export function useRetryWhenOnline(problem: Problem | undefined, retry: () => void): void {
  const machine = problem && isLinkDown(problem) ? problem.machine : undefined
  const onBack = useEffectEvent(retry)
  useEffect(() => {
    if (machine === undefined) return undefined
    return useMachines.subscribe(
      (_, { states }) => states.get(machine)?.kind !== 'online' && isOnline(machine) && onBack(),
    )
  }, [machine])
}

/** Until a machine has said which it has, it is taken to have the built-in ones of this one. */
export function useAgents(machine: string): AgentInfo[] {
  const own = usePreferences(({ agents }) => agents)
  const theirs = useMachines(({ agents }) => agents.get(machine)?.agents)
  return machine === thisMachine ? own : (theirs ?? own.filter(({ custom }) => !custom))
}

/** Those that any machine has. */
export function useAllAgents(): AgentInfo[] {
  const { agents, absentAgents } = usePreferences()
  const others = [...useMachines((machines) => machines.agents).values()].flatMap((choice) => choice.agents)
  return [...agents, ...absentAgents.filter(({ id }) => others.some((other) => other.id === id))]
}
