/** The folder that a session works in. */
import { z } from 'zod'
import type { Bases, MergePlan } from '../worktrees'
import { takes } from './declare'
import { onMachine } from './session-ref'

const folder = onMachine.extend({ cwd: z.string().min(1) })
/** Git runs the repository's hooks, so `agent` has to be trusted there. */
const merge = folder.extend({ agent: z.string(), target: z.string().min(1).optional() })

export const workspaceCalls = {
  /** Paths relative to `cwd`, best match first. */
  'workspace.findFiles': takes(folder.extend({ text: z.string().max(500) })).gives<string[]>(),
  /** Those of the relative paths that are not there. */
  'workspace.lacking': takes(folder.extend({ paths: z.array(z.string()).max(100) })).gives<string[]>(),
  /** The folder that `path` names, with `~` filled in, and the names of those in it. */
  'workspace.folders': takes(onMachine.extend({ path: z.string().max(4096) })).gives<{
    path: string
    names: string[]
  }>(),
  /** Keeps a file from the user's own computer for an agent to read, and gives its path. `data` is in base64. */
  'workspace.receive': takes(onMachine.extend({ name: z.string().max(1000), data: z.string() })).gives<string>(),
  /** Undefined without git, outside a repository and before its first commit. */
  'worktree.bases': takes(folder).gives<Bases | undefined>(),
  /** Gives the new worktree's folder. A `branch` that is taken gets a number, unless the user has typed it. */
  'worktree.add': takes(
    folder.extend({ base: z.string().optional(), branch: z.string().min(1).max(200), isTyped: z.boolean() }),
  ).gives<string>(),
  'worktree.plan': takes(merge).gives<MergePlan>(),
  /** `tip` and `ignored` are those of the plan that the user has seen. It is refused if they are no longer so. */
  'worktree.merge': takes(merge.extend({ tip: z.string(), ignored: z.array(z.string()) })).gives(),
}
