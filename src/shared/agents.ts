import type { Problem } from './problem'

export const agentActions = ['rename', 'fork', 'forkAtPrompt', 'resumeCommand'] as const
export type AgentAction = (typeof agentActions)[number]

/** An agent, as the window sees it. */
export interface AgentInfo {
  id: string
  name: string
  custom: boolean
  /** An SVG path to be stroked, on a grid of 16. */
  mark?: string
  /** What it is known not to do. All else is offered, and a refusal is explained. */
  lacks?: AgentAction[]
}

export interface AgentChoice {
  machine: string
  agents: AgentInfo[]
  /** Built in, but not on the machine. They are offered only where an agent is added. */
  absentAgents: AgentInfo[]
}

export interface SignInMethod {
  id: string
  name: string
  description?: string
  /** The user has to give an API key, which goes straight to the agent. */
  needsKey: boolean
  /** For a method that is a program: the same sign-in as a command, for the user's own terminal. */
  command?: string
}

export interface AgentStatus {
  id: string
  /** Where the adapter was found. */
  source: 'settings' | 'path' | 'installed' | 'missing'
  command?: string
  version?: string
  login: 'signed-in' | 'signed-out' | 'unknown'
  signInMethods: SignInMethod[]
  /** Rejoin can install the adapter itself. */
  installable: boolean
  /** For an agent that Rejoin does not install. */
  installCommand?: string
  problem?: Problem
}

export interface TrafficLine {
  at: number
  agent: string
  direction: 'sent' | 'received' | 'stderr'
  text: string
}
