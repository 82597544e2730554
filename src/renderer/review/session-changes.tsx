/** One answer from git serves the Changes tab's count and its view, which so has nothing to wait for. */
import { createContext, type ReactNode, use } from 'react'
import { sessionKey, type SessionSummary } from '../../shared/session'
import { useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { deferred } from '../ui/deferred'
import { useAsync } from '../ui/use-async'
import { type Choice, useScopes } from './scope'
import { type Answer, useChanges } from './use-changes'

const mostCounted = 99

export const ChangesView = deferred(async () => (await import('./changes-view')).ChangesView)
export const SessionChanges = createContext<Answer & { chosen?: Choice }>({ refresh() {} })

export function KeepChanges({ session, children }: { session: SessionSummary; children: ReactNode }) {
  const chosen = useScopes((scopes) => scopes.chosen[sessionKey(session)])
  const isChosen = useNavigation(({ tab }) => tab === 'changes')
  const answer = useChanges(session, chosen, isChosen)
  const hasAny = countOf(answer) > 0
  // Once its code is there, React draws the view behind the other tab.
  useAsync(String(hasAny), async () => hasAny && ChangesView.preload())
  return <SessionChanges value={{ ...answer, chosen }}>{children}</SessionChanges>
}

/** It takes no room, so that no tab moves under the pointer when it comes. */
export function ChangedCount({ id }: { id: string }) {
  const count = countOf(use(SessionChanges))
  if (count === 0) return null
  const words = t('review.changed', { count })
  return (
    <span
      aria-hidden
      title={words}
      data-count={count > mostCounted ? `${mostCounted}+` : count}
      className="absolute -top-2.5 -right-1.5 z-1 in-aria-selected:hidden min-w-3.5 rounded-full border bg-canvas px-[3px] text-[10px] leading-3 text-soft tabular-nums before:content-[attr(data-count)]"
    >
      <span id={id} hidden>
        {words}
      </span>
    </span>
  )
}

function countOf({ changes }: Answer): number {
  return changes?.kind === 'compared' ? changes.files.length : 0
}
