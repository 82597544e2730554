/** Ids for rows that an agent gives none. No log has them. */
const prefix = 'local-'

export function localId(name: string): string {
  return prefix + name
}

export function isLocalId(id: string): boolean {
  return id.startsWith(prefix)
}
