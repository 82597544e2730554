import type { NamedPrompt } from '../../shared/ipc/chat'
import { refOf, type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'

const underWay = new Map<string, Promise<SessionRef>>()

/** The fork gets a title of its own. A second click while it is being made gives the same one. */
export function forkOf(session: SessionSummary, before?: NamedPrompt): Promise<SessionRef> {
  const name = `${sessionKey(session)} ${before?.id}`
  const fork =
    underWay.get(name) ??
    call('chat.fork', { ...refOf(session), before, title: titleFor(session) }).finally(() => underWay.delete(name))
  underWay.set(name, fork)
  return fork
}

/** The mark goes first, where a narrow list does not cut it off. */
function titleFor(session: SessionSummary): string {
  const { byKey } = useSessions.getState()
  const title = (byKey.get(sessionKey(session)) ?? session).title ?? t('common.untitled')
  const taken = new Set(byKey.values().map((other) => other.title))
  for (let count = 1; ; count++) {
    const candidate = t('session.forkTitle', { count, title })
    if (!taken.has(candidate)) return candidate
  }
}
