/** Shows the news as the system's notifications, one a session, or else makes the app's icon ask for attention. */
import { app, Notification } from 'electron'
import type { Presence } from '../../shared/presence'
import { projectKey, type SessionKey, sessionKey, thisMachine } from '../../shared/session'
import type { Desktop } from './desktop'
import { plainLine } from './labels'
import { News, type NewsKind } from './news'

export function showNotifications({ data, preferences, machines, marks, window }: Desktop): void {
  /** Held on to because a notification that is garbage-collected no longer answers a click. */
  const shown = new Map<SessionKey, Notification>()

  function withdraw(key: SessionKey): void {
    shown.get(key)?.close()
    shown.delete(key)
  }

  async function beckon(): Promise<void> {
    const frame = await window.created
    if (frame.isDestroyed() || frame.isFocused()) return
    if (app.dock) app.dock.bounce('informational')
    else frame.flashFrame(true)
  }

  function tell(presence: Presence, kind: NewsKind): void {
    const key = sessionKey(presence)
    const session = machines.sessions.get(key)
    const isMuted = session && marks.all.folders[projectKey(session)]?.muted
    const { notifications, terminalNotifications } = data.settings.value
    const isWanted = notifications && (terminalNotifications || !presence.program) && !isMuted
    if (!isWanted) return
    if (!Notification.isSupported()) return void beckon()
    const agent = preferences.agentName(presence.agent).replaceAll(/[<&]/g, '')
    // Linux reads a notification's body as markup, so the session's own words go in the title.
    const notification = new Notification({
      title: plainLine(session?.title ?? '', 80) || preferences.t('common.untitled'),
      body: preferences.t(`desktop.notify.${kind}`, {
        agent: presence.machine === thisMachine ? agent : `${agent} (${presence.machine})`,
      }),
    })
    notification.on('click', () => window.showSession(presence))
    // As on macOS, when the app is not signed or not allowed to notify.
    notification.on('failed', () => shown.get(key) === notification && void beckon())
    withdraw(key)
    shown.set(key, notification)
    notification.show()
  }

  const isInView = (key: SessionKey) => window.inView !== undefined && sessionKey(window.inView) === key
  const news = new News({ isInView, tell, withdraw })
  window.events.on('view', () => window.inView && withdraw(sessionKey(window.inView)))
  // The dock stops by itself, but a taskbar may go on flashing.
  if (!app.dock) window.events.on('focus', () => void window.created.then((frame) => frame.flashFrame(false)))
  machines.events.on('event', ({ name, payload }) => {
    if (name === 'presence.changed') for (const change of payload) news.take(change)
  })
}
