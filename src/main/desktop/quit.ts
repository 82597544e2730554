/** Quitting asks before it costs the user anything, and leaves no process behind. */
import { app, dialog } from 'electron'
import { isBusy } from '../../shared/live'
import { settle } from '../../shared/problem'
import { sessionKey, type SessionRef, thisMachine } from '../../shared/session'
import type { Desktop } from './desktop'
import { forgettingTaken } from './drafts'
import { plainLine } from './labels'

const mostListed = 10

/** `quitting` is aborted once there is no way back. */
export function guardQuit(desktop: Desktop, quitting: AbortController): void {
  const { data, preferences, window, machines } = desktop
  const { t } = preferences
  let asking = false
  let finished = false

  async function confirm(message: string, detail: string): Promise<boolean> {
    const buttons = [t('desktop.quit.confirm'), t('common.cancel')]
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      title: app.name,
      message,
      detail,
      buttons,
      defaultId: 1,
      cancelId: 1,
    })
    return response === 0
  }

  function describe(ref: SessionRef): string {
    const title = machines.sessions.get(sessionKey(ref))?.title ?? t('common.untitled')
    return `${ref.machine}: ${plainLine(title, 60)}`
  }

  async function mayQuit(): Promise<boolean> {
    const busy = [...machines.states.values()].filter(isBusy)
    const elsewhere = busy.filter(({ machine }) => machine !== thisMachine).map(describe)
    const count = busy.length - elsewhere.length
    const goesOn = t('desktop.quit.elsewhere', { count: elsewhere.length })
    const list = elsewhere.slice(0, mostListed).join('\n')
    const [message, detail] =
      count > 0
        ? [
            t('desktop.quit.busy', { count }),
            [t('desktop.quit.busyDetail'), ...(list ? [goesOn, list] : [])].join('\n\n'),
          ]
        : [goesOn, list]
    if (busy.length > 0 && !(await confirm(message, detail))) return false
    const saved = await settle(() => data.flush())
    return 'value' in saved || confirm(t('desktop.quit.unsaved'), t(saved.problem.key, saved.problem.values))
  }

  async function quit(): Promise<void> {
    if (quitting.signal.aborted) return
    quitting.abort()
    await forgettingTaken(data, machines, async () => {
      // The window goes first, so that it saves its drafts as they are before the sessions are released.
      await window.close()
      await Promise.allSettled([machines.call('host.shutdown', undefined)])
    })
    await Promise.allSettled([data.flush()])
    finished = true
    app.quit()
  }

  app.on('before-quit', (event) => {
    if (finished) return
    event.preventDefault()
    if (asking || quitting.signal.aborted) return
    asking = true
    void mayQuit()
      .then((agreed) => (agreed ? quit() : undefined))
      .finally(() => (asking = false))
  })
  // Without a listener Electron quits when the window closes.
  app.on('window-all-closed', () => {})
  // Nobody is there to ask. Electron sets its own handlers as it gets ready, so these come after.
  void app.whenReady().then(() => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void quit())
  })
}
