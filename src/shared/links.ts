/** `rejoin://session/<id>?agent=<agent>`. A link comes from outside, so it can name a session and nothing else. */
import { longest, type SessionRef } from './session'

export const scheme = 'rejoin'

export interface LinkedSession {
  sessionId: string
  agent?: string
}

/** Room for the longest id with every character escaped. */
const longestLink = 10_000
// Windows adds a slash to the end of a path.
const linkPattern = /^rejoin:\/\/session\/([^/?#]+)\/?(?:\?([^#]*))?(?:#.*)?$/i

export function sessionLink({ agent, sessionId }: SessionRef): string {
  return `${scheme}://session/${encodeURIComponent(sessionId)}?agent=${encodeURIComponent(agent)}`
}

/** Takes a link or a bare session id. Undefined when it is neither. */
export function parseLink(input: string): LinkedSession | undefined {
  if (input.length > longestLink) return undefined
  const text = input.trim()
  if (!/^(rejoin:|[a-z][a-z\d+.-]*:\/\/)/i.test(text)) return checked({ sessionId: text })
  const [, id, query] = linkPattern.exec(text) ?? []
  if (id === undefined) return undefined
  try {
    const agent = new URLSearchParams(query).get('agent') ?? undefined
    return checked({ sessionId: decodeURIComponent(id), agent })
  } catch {
    return undefined
  }
}

/** Ids are opaque, but none has control characters or climbs out of a folder. */
function checked(linked: LinkedSession): LinkedSession | undefined {
  const unsafe = /[\p{Cc}\p{Cs}]|^[\\/]|(^|[\\/])\.{1,2}([\\/]|$)/u.test(linked.sessionId)
  const knownShape = linked.agent === undefined || /^[a-z\d][a-z\d-]*$/.test(linked.agent)
  const { sessionId, agent = '' } = linked
  const fits = sessionId !== '' && sessionId.length <= longest.sessionId && agent.length <= longest.agent
  return !unsafe && knownShape && fits ? linked : undefined
}

/** Only links to the web or to mail may be opened, which happens outside the app. Undefined for any other. */
export function webUrl(link: string): string | undefined {
  const url = URL.parse(link)
  return url && /^(https?|mailto):$/.test(url.protocol) ? url.href : undefined
}
