import { z } from 'zod'
import type { FileVersion, Hunk } from '../git'
import type { Problem } from '../problem'
import type { SessionRef } from '../session'
import { takes } from './declare'
import { changeScope } from './review'
import { sessionRef } from './session-ref'

export const leftOutReasons = ['ignored', 'large', 'crowded', 'repository', 'unreadable', 'outside', 'lost'] as const
export type LeftOutReason = (typeof leftOutReasons)[number]

/** Something that a restore cannot cover. A folder ends in `/`. */
export interface LeftOut {
  path: string
  reason: LeftOutReason
  /** It is known to have changed during the turn. */
  changed: boolean
}

/** Why a file may hold work that is not the turn's. */
export const doubts = ['since', 'shared', 'interrupted', 'moved', 'unexplained'] as const
export type Doubt = (typeof doubts)[number]

/** A turn that Rejoin sent, or a restore. Either can be undone. */
export interface Undoable {
  id: string
  kind: 'turn' | 'restore'
  at: number
  /** When a turn ended. */
  until?: number
  /** Its changes are not known yet. */
  running?: boolean
  /** The ids of a turn's prompt and steers, both live and in the log. */
  prompts: string[]
  /** Of a prompt that no log has given a lasting id. */
  checksum?: number
  files: number
  /** The first of them. */
  path?: string
  added: number
  removed: number
  /** How many more it changed that no snapshot holds. */
  uncovered: number
  /** How much of it has been taken back since. */
  undone?: 'some' | 'all'
  /** Rejoin was ended in the middle of it. */
  interrupted?: boolean
  /** A restore that undid another. */
  isReversal?: boolean
  /** Why a turn has no snapshot. */
  problem?: Problem
}

export interface PlannedFile {
  path: string
  action: 'restore' | 'recreate' | 'delete'
  doubt?: Doubt
  /** Stands for what the file holds now. */
  seen: string
}

export interface RestorePlan {
  root: string
  /** Those with a doubt come first. */
  files: PlannedFile[]
  /** What has changed comes first. */
  leftOut: LeftOut[]
  moreLeftOut: number
  /** There was a commit, a checkout or a reset, which a restore does not take back. */
  movedHead: boolean
  /** A command outlived its turn. */
  leftRunning: boolean
}

export interface Restored {
  /** What undoes it. Absent if no file was changed. */
  id?: string
  files: number
  /** The first few files that stayed as they were. */
  failed: { path: string; problem: Problem }[]
  failures: number
}

const path = z.string().min(1).max(32_768)
const count = z.number().int().nonnegative()

/** With `onward`, also all that came after it. */
const target = sessionRef.extend({ id: z.string().max(100), onward: z.boolean().optional() })

const fileVersion = z.object({ path, mode: z.string().max(6), id: z.string().max(64) }) satisfies z.ZodType<FileVersion>

const hunk = z.object({
  newStart: count,
  lines: z.array(
    z.object({ kind: z.enum(['same', 'added', 'removed']), text: z.string(), noNewline: z.literal(true).optional() }),
  ),
}) satisfies z.ZodType<Pick<Hunk, 'newStart' | 'lines'>>

export const undoCalls = {
  /** Oldest first. */
  'undo.list': takes(sessionRef).gives<Undoable[]>(),
  'undo.plan': takes(target).gives<RestorePlan>(),
  /** A file that no longer holds what was `seen` is left alone. */
  'undo.restore': takes(
    target.extend({ files: z.array(z.object({ path, seen: z.string().max(100) })).max(1_000_000) }),
  ).gives<Restored>(),
  /** Takes back one file's change as Changes shows it, or one hunk of that. */
  'undo.revert': takes(
    sessionRef.extend({
      scope: changeScope,
      file: z.object({ before: fileVersion.optional(), after: fileVersion.optional() }),
      hunk: hunk.optional(),
    }),
  ).gives<Restored>(),
}

export interface UndoEvents {
  /** A turn of the session has begun or ended, or files were restored. */
  'undo.changed': SessionRef
}
