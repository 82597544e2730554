import type { Problem } from './problem'

/** What a worktree can be started from. */
export interface Bases {
  /** Full ref names, the latest first. */
  refs: string[]
  /** Absent while no branch is checked out. */
  current?: string
}

/** What "Merge and remove" would do. */
export interface MergePlan {
  /** The worktree's top folder. */
  top: string
  /** Absent while no branch is checked out there. */
  branch?: string
  /** The commit that it is at. */
  tip: string
  target: string
  /** The local branches that it could go into. */
  targets: string[]
  /** The subjects of the newest few that the target lacks. */
  commits: { count: number; subjects: string[] }
  deletesBranch: boolean
  /** Ignored files and folders that exist only there, and go with it. */
  ignored: string[]
  /** Nothing is done while there is one. */
  obstacles: Problem[]
}

const mostWords = 5
const mostCharacters = 40
const filler = /^(a|an|the|to|of|in|on|for|and|please|can|could|you|i|we|me|my|is|it|that|this)$/

/** A branch may be pushed, so links, addresses, paths and whatever could be a key are left out of its name. */
export function branchNameFrom(prompt: string): string {
  const words = prompt
    .slice(0, 500)
    .toLowerCase()
    .replaceAll(/[\w.:~+-]*[@/\\=][!-~]*|[\w-]{20,}|(?=[\w-]*\d)[\w-]{8,}/g, ' ')
    .replaceAll(/['’]/g, '')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)
  const name = (words ?? [])
    .filter((word) => !filler.test(word))
    .slice(0, mostWords)
    .join('-')
  // In bytes, as a file name is limited.
  const limit = /^[\w-]*$/.test(name) ? mostCharacters : mostCharacters / 2
  return Array.from(name).slice(0, limit).join('').replace(/-$/, '') || 'task'
}

export function shortRef(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, '')
}
