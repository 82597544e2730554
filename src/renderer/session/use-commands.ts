import { sessionKey, type SessionSummary } from '../../shared/session'
import { useCommand } from '../app/commands'
import { usePresence } from '../app/presences'
import { programActions } from '../presence/actions'
import { actionsOf } from './actions'

/** Offers what can be done with the session in view to the menus, the palette and the keys. */
export function useSessionCommands(session: SessionSummary): void {
  const actions = actionsOf(session)
  const { goToTerminal, takeOver } = programActions(usePresence(sessionKey(session)))
  useCommand('goToTerminal', goToTerminal)
  useCommand('takeOver', takeOver)
  useCommand('togglePinned', actions.togglePinned)
  useCommand('toggleHidden', actions.toggleHidden)
  useCommand('rename', actions.rename)
  useCommand('fork', actions.fork)
  useCommand('continueIn', actions.continueIn)
  useCommand('disconnect', actions.disconnect)
  useCommand('openEditor', actions.openEditor)
  useCommand('openTerminal', actions.openTerminal)
  useCommand('mergeWorktree', actions.mergeWorktree)
  useCommand('copyLink', actions.copyLink)
  useCommand('copyResumeCommand', actions.copyResumeCommand)
  useCommand('export', actions.export)
}
