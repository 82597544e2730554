import { create } from 'zustand'
import type { Problem } from '../../shared/problem'
import { type ListPatch, type SessionSummary, sessionKey } from '../../shared/session'
import type { AllMarks, FolderMarks, Marks } from '../../shared/stored-marks'

/** With its key at hand, since the rail goes through every session on each change. */
export type Listed = SessionSummary & { key: string }

interface Sessions {
  byKey: ReadonlyMap<string, Listed>
  hints: Record<string, Problem>
  complete: boolean
  marks: Record<string, Marks>
  folders: Record<string, FolderMarks>
}

export const useSessions = create<Sessions>(() => ({
  byKey: new Map(),
  hints: {},
  complete: false,
  marks: {},
  folders: {},
}))

export function applyMarks({ sessions, folders }: AllMarks): void {
  useSessions.setState({ marks: sessions, folders })
}

export function applyListPatch({ upserts, removed, hints, complete }: ListPatch): void {
  const byKey = new Map(useSessions.getState().byKey)
  for (const key of removed) byKey.delete(key)
  for (const summary of upserts) {
    const key = sessionKey(summary)
    byKey.set(key, { ...summary, key })
  }
  useSessions.setState({ byKey, hints, complete })
}

/** The folders that have sessions and still exist, most recently used first. A worktree is another task's, and is left out. */
export function recentFolders(sessions: Iterable<SessionSummary>): string[] {
  const newestFirst = [...sessions].sort((a, b) => b.updatedAt - a.updatedAt)
  return [...new Set(newestFirst.flatMap((session) => folderForNew(session) ?? []))]
}

export function folderForNew({ cwd, folderMissing, worktree }: SessionSummary): string | undefined {
  return worktree?.project ?? (folderMissing || cwd === '' ? undefined : cwd)
}
