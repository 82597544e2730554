import { type Fields, string } from '../logs/json'

/** Whether a version of Claude Code older than this one wrote the row. False for a row that names none. */
export function writtenBefore(row: Fields | undefined, version: string): boolean {
  const own = string(row?.version)
  return own !== undefined && rank(own) < rank(version)
}

function rank(version: string): number {
  return version.split('.', 3).reduce((sum, part) => sum * 10_000 + Number.parseInt(part), 0)
}
