/** What has changed in a session's folder, from git, and committing it. */
import { z } from 'zod'
import { type CommentedLines, commentedLines, surroundings } from '../draft'
import type { FileChange, Operation } from '../git'
import type { Problem } from '../problem'
import { takes } from './declare'
import { sessionRef } from './session-ref'

export const changeScope = z.discriminatedUnion('kind', [
  /** Without `turn`, the latest. */
  z.object({ kind: z.literal('turn'), turn: z.string().max(500).optional() }),
  z.object({ kind: z.enum(['session', 'uncommitted', 'branch']) }),
])
export type ChangeScope = z.infer<typeof changeScope>

export interface ReviewedFile extends FileChange {
  /** Stands for this very change: its place and both contents. */
  version: string
  /** From the first `@@` on. Past the first files it is absent, and has to be asked for. */
  patch?: string
  patchBytes: number
  conflicted?: boolean
}

export interface Comparison {
  kind: 'compared'
  /** The same for as long as the answer is. */
  id: string
  scope: ChangeScope
  /** The folder that the paths start from. */
  root: string
  /** The way from there to the session's folder: empty, or ending in `/`. */
  prefix: string
  files: ReviewedFile[]
  /** One side is the files as they are now. */
  live: boolean
  branch?: string
  /** The branch that it is compared with. */
  base?: string
  operation?: Operation
  /** What the reader should know of this answer. */
  notes: Problem[]
}

/** Git has no answer for the scope. */
export interface NoComparison {
  kind: 'no-git' | 'no-repository' | 'no-base' | 'no-snapshot'
  scope: ChangeScope
}

export type Changes = Comparison | NoComparison

const subject = sessionRef.extend({ cwd: z.string() })
const machine = sessionRef.pick({ machine: true })
const listedFile = machine.extend({ comparison: z.string(), version: z.string() })

export const reviewCalls = {
  /** Without a scope: what is uncommitted for a recent session in a repository, or else the session's own changes. */
  'review.changes': takes(subject.extend({ scope: changeScope.optional() })).gives<Changes>(),
  /** Undefined unless the file is in one of the latest comparisons, as is the next. */
  'review.patch': takes(listedFile).gives<string | undefined>(),
  /** The file before the change, which holds the lines around the hunks. */
  'review.oldText': takes(listedFile).gives<string | undefined>(),
  /** Where a comment's lines are in the file on disk. */
  'review.findLines': takes(subject.extend({ lines: commentedLines, around: surroundings })).gives<
    CommentedLines | undefined
  >(),
  /** Has `review.stale` sent when the repository's files change, in place of the last watch. */
  'review.watch': takes(subject).gives(),
  'review.unwatch': takes(machine).gives(),
  /** Lets go of the latest comparisons, and ends those that are under way. */
  'review.leave': takes(machine).gives(),
  /** Where a commit would go, and the question to answer first, since it runs the repository's hooks. */
  'review.beforeCommit': takes(subject).gives<{ branch?: string; question?: Problem }>(),
  /** Commits these uncommitted changes, unless one is no longer as it was listed. Gives the commit's id. */
  'review.commit': takes(
    subject.extend({ versions: z.array(z.string()).min(1), message: z.string().trim().min(1).max(100_000) }),
  ).gives<string>(),
  'review.cancelCommit': takes(subject).gives(),
}

export interface ReviewEvents {
  'review.stale': { cwd: string }
}
