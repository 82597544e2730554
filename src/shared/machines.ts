import type { Problem } from './problem'

/** What ssh takes as a destination, and nothing that it or a shell could read as an option or a command. */
export const machineName = /^[\p{L}\p{N}_][\p{L}\p{N}_.@:%+/-]{0,254}$/u

/** Under the other machine's home folder. */
export const farFolder = '.rejoin'

export type MachineState =
  /** With `bytes`, what the machine lacks is being sent. */
  | { kind: 'connecting'; bytes?: { sent: number; total: number } }
  | { kind: 'online'; home: string }
  /** Unless it `retries`, another try needs the user. */
  | { kind: 'offline'; problem: Problem; retries: boolean }

export interface MachinesOverview {
  states: [name: string, MachineState][]
  questions: SshQuestion[]
}

/** What ssh wants to know, in its own words. Some of them can be the other machine's. */
export interface SshQuestion {
  id: number
  machine: string
  text: string
  /** A `notice` needs no answer, such as one to touch a security key. */
  kind: 'secret' | 'confirm' | 'notice'
}

/** The call failed only for want of a link. */
export function isLinkDown({ key }: Problem): boolean {
  return key === 'machines.offline' || key === 'machines.lost'
}
