/** What checking the agents finds, and what moving a folder's sessions takes. */
import type { AgentStatus } from './agents'
import type { Translate } from './locales'
import type { Problem } from './problem'

export interface Move {
  from: string
  to: string
}

export interface Finding {
  agent: string
  /** `unchecked` is something that Rejoin was not allowed to read, and so may be sound. */
  level: 'fault' | 'unchecked' | 'warning'
  problem: Problem
  /** A folder that the user has to locate. */
  folder?: string
  /** The repair that mends this, with the new folder where that is known. */
  repair?: Pick<Move, 'from'> & Partial<Move>
}

export interface AgentReport extends Pick<AgentStatus, 'id' | 'source' | 'version' | 'login' | 'command'> {
  name: string
  sessions: number
  /** The adapter's program, and the folders in which it is looked for. */
  program: string
  path: string[]
  /** Where its sessions are read from. Empty for an agent that is asked for them. */
  stores: string[]
}

export interface Runtime {
  node: string
  /** The app's. Another machine has none. */
  electron?: string
  /** The major version that Rejoin is made for, if `electron` is older. */
  insteadOf?: number
}

export interface Report {
  runtime: Runtime
  agents: AgentReport[]
  /** The gravest first. */
  findings: Finding[]
}

export interface RepairPlan extends Move {
  agent: string
  sessions: (Move & { id: string })[]
  /** Other files of the agent's that name the folder. */
  files: string[]
  /** Where the files are kept as they were. */
  backup: string
  /** Logs that may belong to the folder and cannot be read. They stay where they are. */
  skipped: Problem[]
  /** Nothing is changed while there are any. */
  obstacles: Problem[]
}

export function runtimeSummary({ node, electron, insteadOf }: Runtime, t: Translate): string {
  if (!electron) return t('doctor.runtime.node', { node })
  if (!insteadOf) return t('doctor.runtime.electron', { electron, node })
  return t('doctor.runtime.fallback', { electron, node, wanted: insteadOf })
}

export function agentSummary({ source, version, login, sessions }: AgentReport, t: Translate): string {
  const state =
    source === 'missing' ? [t('doctor.notInstalled')] : [version ?? t('doctor.noVersion'), t(`doctor.login.${login}`)]
  return [...state, t('doctor.sessions', { count: sessions })].join(' · ')
}

/** Where the doctor looked, a line each. */
export function agentPlaces(
  { command, program, path, stores }: AgentReport,
  t: Translate,
  shorten = (place: string) => place,
): string[] {
  const list = (places: string[]) => places.map((place) => shorten(place)).join(', ')
  const sought = t(path.length > 0 ? 'doctor.looked.onPath' : 'doctor.looked.at', {
    program: shorten(program),
    folders: list(path),
  })
  return [
    command ? t('doctor.looked.adapter', { command: shorten(command) }) : sought,
    stores.length > 0 ? t('doctor.looked.stores', { places: list(stores) }) : t('doctor.looked.asked'),
  ]
}

export function hasChanges({ sessions, files }: RepairPlan): boolean {
  return sessions.length + files.length > 0
}
