/**
 * The ids of the sessions below a top session: its id, then a subagent's, then one `at-<offset>` for each step into a
 * part of a log (see `parts.ts`), joined by colons.
 */

export interface SessionPath {
  top: string
  agentId?: string
  offsets: number[]
}

const pattern = /^([\w-]{1,200})(?::(?!at-\d+(?::|$))([\w-]{1,200}))?((?::at-\d{1,15}){0,100})$/

/** The top id is empty for an id of any other form. */
export function pathOf(sessionId: string): SessionPath {
  const [, top = '', agentId, parts = ''] = pattern.exec(sessionId) ?? []
  return { top, agentId, offsets: parts.split(':at-').slice(1).map(Number) }
}

export function partId(sessionId: string, offset: number): string {
  return `${sessionId}:at-${offset}`
}

export function isTop(sessionId: string): boolean {
  return !sessionId.includes(':')
}
