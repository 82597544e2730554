import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Environment } from '../../../environment'
import { sessionsRoot } from '../config'
import { dshHome } from '../paths'

export interface Places {
  root: string
  workspaces: string
  /** Sessions that a repair has taken out of the store, and not yet put back. */
  staging: string
  /** The move that the staged sessions are part of. */
  journal: string
  /** New logs, while they are being written. */
  copies: string
  backups: string
}

/** dsh takes every folder under its root for a bucket, so a repair works beside the root, on the same disk. */
export async function placesOf(environment: Environment): Promise<Places> {
  const home = dshHome(environment)
  const root = await sessionsRoot(home)
  const work = join(dirname(realPath(root)), 'rejoin-repair')
  return {
    root,
    workspaces: join(home, 'storages', 'workspace.json'),
    staging: join(work, 'staging'),
    journal: join(work, 'move.json'),
    copies: join(work, 'copies'),
    backups: join(work, 'backups'),
  }
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path
}
