/** The usual disks of macOS and Windows take two names that differ only in case for one file. */
import { readdir } from 'node:fs/promises'
import { statOf } from './disk'

/** Asks the disk, since a repository's setting can be wrong and a plain folder has none. */
export async function ignoresCase(root: string): Promise<boolean> {
  const names = await readdir(root).catch((): string[] => [])
  const name = names.find((one) => /[a-z]/.test(one))
  if (name === undefined) return process.platform !== 'linux'
  const other = name.replaceAll(/[a-z]/g, (letter) => letter.toUpperCase())
  return !names.includes(other) && areOneFile(root, name, other)
}

export async function areOneFile(root: string, one: string, other: string): Promise<boolean> {
  if (one.normalize().toLowerCase() !== other.normalize().toLowerCase()) return false
  const [a, b] = await Promise.all([one, other].map((path) => statOf(root, path).catch(() => undefined)))
  return a !== undefined && a.ino === b?.ino
}
