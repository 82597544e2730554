/**
 * Where dsh keeps a log: `<root>/<bucket of the header's cwd>/<escaped id>/session.v<generation>.jsonl.zstd`.
 * A bucket's name is lossy, so a session's folder is only ever taken from its header.
 */
import { join, resolve } from 'node:path'
import { expandHome, homeOf } from '../../../paths'
import type { Environment } from '../../environment'

/** The log format that Rejoin reads. */
export const currentGeneration = 4

export const lockName = 'session.lock'

export interface LogName {
  name: string
  generation: number
  packed: boolean
}

export function dshHome(environment: Environment): string {
  const home = homeOf(environment)
  const chosen = environment.DSH_HOME
  return chosen?.trim() ? resolve(expandHome(chosen, home)) : join(home, '.dsh')
}

export function parseLogName(name: string): LogName | undefined {
  const match = /^session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?$/.exec(name)
  return match ? { name, generation: Number(match[1] ?? 0), packed: match[2] !== undefined } : undefined
}

/** The log that counts among the files of one session. */
export function newestLog(names: readonly string[]): LogName | undefined {
  return names
    .flatMap((name) => parseLogName(name) ?? [])
    .sort((a, b) => b.generation - a.generation || Number(b.packed) - Number(a.packed))[0]
}

export function encodeSegment(id: string): string {
  return id === '.' || id === '..' ? '~002E'.repeat(id.length) : escapeUnits(id)
}

export function decodeSegment(segment: string): string {
  return segment.replaceAll(/~([0-9A-F]{4})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
}

export function bucketName(cwd: string | undefined): string {
  if (cwd === undefined) return '_no-cwd'
  const key = escapeUnits(cwd.replaceAll(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root'
  return `--${key.slice(0, 251)}--`
}

export function sessionDirectory(root: string, { id, cwd }: { id: string; cwd?: string }): string {
  return join(root, bucketName(cwd), encodeSegment(id))
}

/** Without the `u` flag, so that it works on UTF-16 code units as dsh does. */
function escapeUnits(text: string): string {
  return text.replaceAll(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`)
}
