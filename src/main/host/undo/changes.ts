/** What became of files between two moments. Paths are from the root, with `/`. */
import { z } from 'zod'
import { modes } from '../../../shared/git'
import { doubts } from '../../../shared/ipc/undo'

const version = z.object({
  /** Of a blob that holds the bytes as they were on disk. */
  id: z.string().regex(/^[\da-f]{40,64}$/),
  mode: z.enum([modes.file, modes.executable, modes.link]),
  /** All the permission bits, where Rejoin has seen them itself. */
  permissions: z.number().optional(),
})

export const change = z.object({
  path: z.string().refine(isSafePath),
  before: version.optional(),
  after: version.optional(),
  doubt: z.enum(doubts).optional(),
})

export type Version = z.infer<typeof version>
export type Change = z.infer<typeof change>

/** It stays inside the root, and out of any repository's own files. */
export function isSafePath(path: string): boolean {
  return !path.split(process.platform === 'win32' ? /[\\/:]/ : '/').some((part) => /^(\.{0,2}|\.git)$/i.test(part))
}

export function nameOf(version: { id: string; mode: string } | undefined): string {
  return version ? `${version.mode} ${version.id}` : ''
}

export function isSame(a: Version | undefined, b: Version | undefined): boolean {
  return nameOf(a) === nameOf(b)
}

/** Each file's first and last version. A file is in doubt if something else changed it between two of the steps. */
export function joinChanges(steps: readonly (readonly Change[])[]): Change[] {
  const joined = new Map<string, Change>()
  for (const next of steps.flat()) {
    const earlier = joined.get(next.path)
    const between = earlier && !isSame(earlier.after, next.before) ? 'since' : undefined
    joined.set(
      next.path,
      earlier ? { ...earlier, after: next.after, doubt: earlier.doubt ?? next.doubt ?? between } : next,
    )
  }
  return [...joined.values()].filter(({ before, after }) => !isSame(before, after))
}

export function blobsOf(changes: readonly Change[]): string[] {
  return [...new Set(changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat()))]
}

/** The folders that lead to a path, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\/(?=.)/gs)].map(({ index }) => path.slice(0, index))
}
