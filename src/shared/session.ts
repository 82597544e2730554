import type { Problem } from './problem'

/** The machine that the code runs on. No host name is a single dot. */
export const thisMachine = '.'

/** Names one session. Ids are opaque, and unique only within an agent on one machine. */
export interface SessionRef {
  machine: string
  agent: string
  sessionId: string
}

/** In characters. */
export const longest = { machine: 255, agent: 64, sessionId: 1024 }

/** A `SessionRef` as one string, for maps and for what the user stores. */
export type SessionKey = `${string}:${string}`

export function sessionKey({ machine, agent, sessionId }: SessionRef): SessionKey {
  return machine === thisMachine ? `${agent}:${sessionId}` : `${agent}@${encodeURIComponent(machine)}:${sessionId}`
}

/** Undefined for a text that is no session's key. */
export function refOfKey(key: string): SessionRef | undefined {
  const [, agent, machine = thisMachine, sessionId] = /^([^:@]+)(?:@([^:]+))?:(.+)$/s.exec(key) ?? []
  return agent && sessionId ? { machine: decodeURIComponent(machine), agent, sessionId } : undefined
}

/** The name alone, out of anything that holds one. */
export function refOf({ machine, agent, sessionId }: SessionRef): SessionRef {
  return { machine, agent, sessionId }
}

export function localRef(agent: string, sessionId: string): SessionRef {
  return { machine: thisMachine, agent, sessionId }
}

/** Where a folder went. */
export interface FolderMove {
  from: string
  to: string
  /** The session's log has been changed to name the new folder. */
  repaired?: boolean
  /** It was a worktree, and has been merged. */
  merged?: boolean
}

/** The git worktree that holds a folder, or held it. */
export interface Worktree {
  /** Its top folder. */
  top: string
  /** The same folder in the repository's main checkout. */
  project: string
}

export interface SessionSummary extends SessionRef {
  /** Empty when the agent recorded none. */
  cwd: string
  /** One line. Absent while it is still being read, or when the session has none. */
  title?: string
  /** The git branch that its log names last. */
  branch?: string
  /** Epoch milliseconds; 0 when the agent's value is unusable. */
  updatedAt: number
  archived?: boolean
  folderMissing?: boolean
  worktree?: Worktree
  /** How its folder came to be `cwd`, oldest first. The paths in its log may be from before any of them. */
  moves?: FolderMove[]
  /** Another program has the session open. */
  held?: boolean
  /** Something to know before reading or resuming, such as a log format that is too old. */
  hint?: Problem
}

/** The folder that a session is listed and counted under: a worktree's counts as its repository's. */
export function projectOf({ cwd, worktree }: Pick<SessionSummary, 'cwd' | 'worktree'>): string {
  return worktree?.project ?? cwd
}

/** Names one folder. */
export interface Place {
  machine: string
  cwd: string
}

/** A `Place` as one string. On this machine it is the path, and no path starts with `@`. */
export function folderKey({ machine, cwd }: Place): string {
  return machine === thisMachine ? cwd : `@${encodeURIComponent(machine)}:${cwd}`
}

export function placeOfKey(key: string): Place {
  const [, machine, cwd = key] = /^@([^:]+):(.*)$/s.exec(key) ?? []
  return { machine: machine ? decodeURIComponent(machine) : thisMachine, cwd }
}

/** The key of the folder that a session is listed under. */
export function projectKey(session: SessionSummary): string {
  return folderKey({ machine: session.machine, cwd: projectOf(session) })
}

/** A change to the list of sessions. Applied to an empty list, it is the whole list. */
export interface ListPatch {
  upserts: SessionSummary[]
  removed: SessionKey[]
  /** Why an agent's sessions are missing or incomplete, by agent id. Replaces all earlier hints. */
  hints: Record<string, Problem>
  /** False while older sessions are still arriving. */
  complete: boolean
}

/** What a session last ran with, as values of the agent's own options. */
export interface SessionSetup {
  model?: string
  mode?: string
  effort?: string
  /** Instead of `mode`: one that ended with the run that had it. */
  lapsedMode?: string
  /** Who answered its requests for permission, where the mode does not say. */
  reviewer?: string
  /** The mode was in force in this run of Rejoin, and is not just read from a log. */
  chosen?: boolean
}
