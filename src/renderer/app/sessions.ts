import { create } from 'zustand'
import type { Problem } from '../../shared/problem'
import { type ListPatch, type SessionSummary, sessionKey } from '../../shared/session'
import type { AllMarks, FolderMarks, Marks } from '../../shared/settings'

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

/** The folders that have sessions and still exist, most recently used first. */
export function recentFolders(sessions: Iterable<SessionSummary>): string[] {
  const usable = [...sessions].filter(({ cwd, folderMissing }) => cwd && !folderMissing)
  return [...new Set(usable.sort((a, b) => b.updatedAt - a.updatedAt).map(({ cwd }) => cwd))]
}
