/** What can be done about a session that another program has open. */
import { canTakeOver, type Presence, type Program } from '../../shared/presence'
import { refOf, sessionKey, type SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { usePresences } from '../app/presences'
import { confirm } from '../app/toasts'
import { editDraft } from '../composer/drafts'
import { focusBox } from '../composer/focus'
import { sendDraft, to } from '../composer/outbox'

export function placeOf({ kind, within, tty, isGuess }: Program): string {
  if (isGuess) return t('presence.place.terminal')
  const place = kind === 'script' || !within ? t(`presence.place.${kind === 'server' ? 'app' : kind}`) : within
  return tty ? t('presence.onTty', { place, tty }) : place
}

export function programActions(
  presence: Presence | undefined,
): Record<'goToTerminal' | 'takeOver', (() => unknown) | false> {
  const { program } = presence ?? {}
  if (!presence || !program?.process || !program.tty) return { goToTerminal: false, takeOver: false }
  const held = { ...refOf(presence), process: program.process }
  const values = { agent: agentName(presence.agent), place: placeOf({ ...program, isGuess: false }) }

  async function goToTerminal() {
    const { pane, raised } = await call('presence.goTo', held)
    if (!raised) confirm(pane ? { key: 'presence.selected', values: { pane } } : { key: 'presence.notRaised', values })
  }

  const takeOver = () =>
    openDialog({
      kind: 'confirm',
      title: t('presence.takeOver.title', values),
      text: t('presence.takeOver.text'),
      label: t('presence.takeOver.confirm'),
      async action() {
        await call('presence.takeOver', held)
        editDraft(sessionKey(held), { problem: undefined })
        focusBox(sessionKey(held))
      },
    })

  return { goToTerminal, takeOver: canTakeOver(presence) && takeOver }
}

/** The message waits outside the box. If Rejoin quits first, it comes back there. */
export function sendWhenFree(ref: SessionRef): void {
  const key = sessionKey(ref)
  const free = Promise.withResolvers<void>()
  const look = () => usePresences.getState()[key]?.program ?? free.resolve()
  void free.promise.then(usePresences.subscribe(look))
  look()
  sendDraft(key, { address: (blocks) => free.promise.then(() => to(ref, blocks)) })
}
