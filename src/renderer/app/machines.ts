/** The other machines: how each is linked, and which agents it has. */
import { createContext } from 'react'
import { create } from 'zustand'
import type { AgentChoice, AgentInfo } from '../../shared/agents'
import type { MachinesOverview, MachineState, SshQuestion } from '../../shared/machines'
import { thisMachine } from '../../shared/session'
import { call } from './ipc'
import { usePreferences } from './preferences'

interface Machines {
  states: ReadonlyMap<string, MachineState>
  questions: SshQuestion[]
  agents: ReadonlyMap<string, AgentChoice>
}

export const useMachines = create<Machines>(() => ({ states: new Map(), questions: [], agents: new Map() }))

/** The machine that paths and agents below here are on. */
export const OnMachine = createContext(thisMachine)

export function applyMachines({ states, questions }: MachinesOverview): void {
  for (const [machine, { kind }] of states) {
    // A failure shows as the machine's going offline.
    if (kind === 'online' && !isOnline(machine)) call('agents.list', { machine }).then(applyAgents, () => {})
  }
  useMachines.setState({ states: new Map(states), questions })
}

export function applyAgents(choice: AgentChoice): void {
  if (choice.machine === thisMachine) usePreferences.setState(choice)
  else useMachines.setState(({ agents }) => ({ agents: new Map(agents).set(choice.machine, choice) }))
}

export function isOnline(machine: string): boolean {
  return machine === thisMachine || useMachines.getState().states.get(machine)?.kind === 'online'
}

/** Also once the machine has been removed. */
export function whenOnline(machine: string): Promise<void> {
  return new Promise((resolve) => {
    const stop = useMachines.subscribe(look)
    function look() {
      if (!isOnline(machine) && useMachines.getState().states.has(machine)) return
      stop()
      resolve()
    }
    look()
  })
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
