/** What can be done with a session, for its menus and for the commands of the one in view. */
import type { AgentAction } from '../../shared/agents'
import { sessionLink } from '../../shared/links'
import { refOf, sessionKey, type SessionRef, type SessionSummary } from '../../shared/session'
import type { Marks } from '../../shared/stored-marks'
import { useLiveStates } from '../app/live'
import { afterAsking } from '../app/interrupting'
import { call } from '../app/ipc'
import { useMachines } from '../app/machines'
import { openDialog, showSession } from '../app/navigation'
import { agentCan, t } from '../app/preferences'
import { usePresences } from '../app/presences'
import { useSessions } from '../app/sessions'
import { confirm } from '../app/toasts'
import { startSessionIn } from '../new-session/choices'
import { programActions } from '../presence/actions'
import { showContextMenu } from '../ui/context-menu'
import { forkOf } from './fork'

function marksOf(session: SessionSummary) {
  return useSessions.getState().marks[sessionKey(session)] ?? {}
}

export function markSessions(sessions: readonly SessionRef[], marks: Marks): Promise<void> {
  return call('marks.set', { sessions: sessions.map(refOf), marks })
}

export function actionsOf(session: SessionSummary) {
  const ref = refOf(session)
  const live = useLiveStates.getState()[sessionKey(ref)]
  const can = (action: AgentAction) => agentCan(ref.agent, action, useMachines.getState().agents.get(ref.machine))
  const isThis = (other: SessionRef) => sessionKey(other) === sessionKey(ref)
  const toggle = (mark: 'pinned' | 'hidden') => markSessions([ref], { [mark]: !marksOf(session)[mark] })
  const { machine, cwd } = session
  const hasFolder = cwd !== '' && !session.folderMissing
  return {
    ...programActions(usePresences.getState()[sessionKey(ref)]),
    togglePinned: () => toggle('pinned'),
    toggleHidden: () => toggle('hidden'),
    rename: can('rename') && (() => openDialog({ kind: 'rename', ref, title: session.title ?? '' })),
    fork: can('fork') && (async () => showSession(await forkOf(session))),
    continueIn: () => openDialog({ kind: 'continue', session }),
    openEditor: hasFolder && (() => call('system.openEditor', { machine, cwd })),
    openTerminal: hasFolder && (() => call('system.openTerminal', { machine, cwd })),
    mergeWorktree: hasFolder && session.worktree && (() => openDialog({ kind: 'merge', session })),
    disconnect: live && (() => call('chat.disconnect', ref)),
    async copyLink() {
      await call('system.copy', sessionLink(ref))
      confirm({ key: 'session.linkCopied' })
    },
    copyResumeCommand:
      can('resumeCommand') &&
      (() =>
        afterAsking(isThis, t('command.copyResumeCommand'), async () => {
          const command = await call('chat.handOver', ref)
          await call('system.copy', await call('machines.command', { machine, command }))
          confirm({ key: 'session.commandCopied' })
        })),
    async export() {
      const path = await call('session.export', ref)
      if (path) confirm({ key: 'session.exported', values: { path } })
    },
  }
}

export function showSessionMenu(session: SessionSummary): void {
  const actions = actionsOf(session)
  const { pinned, hidden, unread } = marksOf(session)
  const entry = (id: keyof typeof actions, label = t(`command.${id}`)) => ({ label, action: actions[id] })
  const { machine, agent, cwd } = session
  const newHere = {
    label: t('worktree.newSessionHere'),
    action: () => startSessionIn({ machine, agent, cwd, worktree: false }),
  }
  showContextMenu([
    entry('togglePinned', t(pinned ? 'session.unpin' : 'session.pin')),
    entry('toggleHidden', t(hidden ? 'session.unhide' : 'session.hide')),
    ...(unread ? [{ label: t('rail.markRead'), action: () => markSessions([session], { unread: false }) }] : []),
    entry('rename'),
    entry('fork'),
    entry('continueIn'),
    null,
    entry('openEditor'),
    entry('openTerminal'),
    ...(actions.mergeWorktree ? [newHere, entry('mergeWorktree')] : []),
    null,
    entry('copyLink'),
    entry('copyResumeCommand'),
    entry('export'),
    null,
    ...(actions.goToTerminal ? [entry('goToTerminal'), entry('takeOver')] : [entry('disconnect')]),
  ])
}
