/** The folder that a session works in. */
import { z } from 'zod'
import { takes } from './declare'

const folder = z.object({ cwd: z.string().min(1) })

export const workspaceCalls = {
  /** Paths relative to `cwd`, best match first. */
  'workspace.findFiles': takes(folder.extend({ text: z.string().max(500) })).gives<string[]>(),
  'workspace.isRepository': takes(folder).gives<boolean>(),
  /** Gives the new worktree's folder. */
  'workspace.addWorktree': takes(folder).gives<string>(),
}
