import { realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Scope } from '../host/library/library'
import type { Flags } from './command'

/** Agents record a folder's real path. One that is gone can only be taken as it was typed. */
export async function scopeOf({ agent, cwd }: Flags): Promise<Scope> {
  return { agent, cwd: cwd && (await realpath(cwd).catch(() => resolve(cwd))) }
}
