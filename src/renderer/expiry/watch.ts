/** Keeps the deadlines current, and notices when the user pins a session or opens a pinned one. */
import { type SessionKey, sessionKey, thisMachine } from '../../shared/session'
import { useMachines } from '../app/machines'
import { type Screen, useNavigation } from '../app/navigation'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { lookForExpiring, useExpiry } from './store'

/** The first look waits this long after the list is whole, to stay out of the launch's way. */
const settleMs = 1500
/** Settings and file times change without an event, so the marks are looked up again on coming back, and hourly. */
const staleMs = 5 * 60 * 1000
const everyMs = 60 * 60 * 1000

export function watchExpiry(): () => void {
  let timer: number | undefined
  function lookIn(delayMs: number): void {
    clearTimeout(timer)
    timer = window.setTimeout(() => {
      lookIn(everyMs)
      if (useSessions.getState().complete) lookForExpiring(thisMachine).catch(report)
      // One that is offline is asked when it is back.
      for (const machine of useMachines.getState().states.keys()) lookForExpiring(machine).catch(() => {})
    }, delayMs)
  }
  const onFocus = () => Date.now() - useExpiry.getState().lookedAt > staleMs && lookIn(settleMs)

  const stops = [
    useSessions.subscribe(({ complete, byKey, marks }, before) => {
      const hasChanged = (key: string) => byKey.get(key)?.updatedAt !== before.byKey.get(key)?.updatedAt
      if (complete && !before.complete) lookIn(settleMs)
      else if (byKey !== before.byKey && Object.keys(useExpiry.getState().deadlines).some(hasChanged)) lookIn(0)
      // The marks that the window starts with come before any session does.
      if (marks === before.marks || before.byKey.size === 0) return
      const pinned = Object.keys(marks).filter((key) => marks[key]?.pinned && !before.marks[key]?.pinned)
      if (pinned.length > 0) useExpiry.setState({ wanted: pinned as SessionKey[] })
    }),
    useMachines.subscribe(({ agents }, before) => agents !== before.agents && lookIn(settleMs)),
    useNavigation.subscribe(({ screen }, before) => screen !== before.screen && wantIfPinned(screen)),
    // An offer is made on what is so now.
    useExpiry.subscribe(({ wanted, deadlines }, before) => {
      if (wanted !== before.wanted && wanted.some((key) => key in deadlines)) lookIn(0)
    }),
  ]
  window.addEventListener('focus', onFocus)
  wantIfPinned(useNavigation.getState().screen)
  lookIn(settleMs)
  return () => {
    clearTimeout(timer)
    window.removeEventListener('focus', onFocus)
    for (const stop of stops) stop()
  }
}

function wantIfPinned(screen: Screen): void {
  const key = screen.kind === 'session' ? sessionKey(screen.ref) : undefined
  useExpiry.setState({ wanted: key && useSessions.getState().marks[key]?.pinned ? [key] : [] })
}
