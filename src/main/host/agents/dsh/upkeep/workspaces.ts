/**
 * The folders that dsh's own interface lists. It shows a session under a folder only when both agree on the real path,
 * and will not start with a session under two. A file of any other shape than the known one is left alone.
 */
import { readFileSync } from 'node:fs'
import { z } from 'zod'
import type { Move } from '../../../../../shared/doctor'
import type { Problem } from '../../../../../shared/problem'
import { unreadable } from '../../logs/files'
import { parseFields } from '../../logs/json'
import { movedFolder, rulesOf } from './folders'
import { realPath } from './places'

const shape = z.looseObject({
  unit: z.looseObject({ name: z.literal('workspace'), version: z.literal(2) }),
  global: z.looseObject({ workspaceIds: z.array(z.string()) }),
  tables: z.looseObject({
    workspaces: z.record(z.string(), z.looseObject({ path: z.string(), sessionIds: z.array(z.string()) })),
  }),
})

type Workspaces = z.infer<typeof shape>

export function readWorkspaces(path: string, problems: Problem[]): Workspaces | undefined {
  try {
    const content = parseFields(readFileSync(path, 'utf8').trim())
    // The file's own object, which keeps its keys in their order.
    return shape.safeParse(content).success ? (content as Workspaces) : undefined
  } catch (error) {
    const problem = unreadable(path, error)
    if (problem.key !== 'logs.gone') problems.push(problem)
    return undefined
  }
}

/** The file's new text. Undefined when the move changes nothing in it. */
export function movedWorkspaces(path: string, move: Move, problems: Problem[]): string | undefined {
  const content = readWorkspaces(path, problems)
  if (!content) return undefined
  const { workspaces } = content.tables
  let changed = false
  for (const [id, workspace] of Object.entries(workspaces)) {
    const moved = movedFolder(move, workspace.path)
    const folder = moved && realPath(moved)
    if (!folder || folder === workspace.path) continue
    changed = true
    const existing = Object.values(workspaces).find((other) => other.path === folder)
    if (existing) {
      // The user has opened the new folder in dsh already.
      existing.sessionIds = [...new Set([...existing.sessionIds, ...workspace.sessionIds])]
      content.global.workspaceIds = content.global.workspaceIds.filter((other) => other !== id)
      delete workspaces[id]
    } else {
      if (workspace.title === nameOf(workspace.path)) workspace.title = nameOf(folder)
      workspace.path = folder
    }
  }
  return changed ? `${JSON.stringify(content, null, 2)}\n` : undefined
}

function nameOf(folder: string): string {
  return rulesOf(folder).basename(folder)
}
