/** `rejoin://session/<id>?agent=<agent>&machine=<machine>`. A link comes from outside, so it can name a session and nothing else. */
import { machineName } from './machines'
import { longest, type SessionRef, thisMachine } from './session'

export const scheme = 'rejoin'

export interface LinkedSession {
  sessionId: string
  agent?: string
  /** Absent for this one. */
  machine?: string
}

/** Room for the longest id with every character escaped. */
const longestLink = 10_000
// Windows adds a slash to the end of a path.
const linkPattern = /^rejoin:\/\/session\/([^/?#]+)\/?(?:\?([^#]*))?(?:#.*)?$/i

export function sessionLink({ machine, agent, sessionId }: SessionRef): string {
  const where = machine === thisMachine ? '' : `&machine=${encodeURIComponent(machine)}`
  return `${scheme}://session/${encodeURIComponent(sessionId)}?agent=${encodeURIComponent(agent)}${where}`
}

/** Takes a link or a bare session id. Undefined when it is neither. */
export function parseLink(input: string): LinkedSession | undefined {
  if (input.length > longestLink) return undefined
  const text = input.trim()
  if (!/^(rejoin:|[a-z][a-z\d+.-]*:\/\/)/i.test(text)) return checked({ sessionId: text })
  const [, id, query] = linkPattern.exec(text) ?? []
  if (id === undefined) return undefined
  try {
    const [agent, machine] = ['agent', 'machine'].map((name) => new URLSearchParams(query).get(name) ?? undefined)
    if (machine !== undefined && !machineName.test(machine)) return undefined
    return checked({ sessionId: decodeURIComponent(id), agent, ...(machine && { machine }) })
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
