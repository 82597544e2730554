/** What a Copilot session last ran with. */
import { known } from '../../../../../shared/rows'
import type { SessionSetup } from '../../../../../shared/session'
import { string } from '../../logs/json'
import type { Lines } from '../../logs/lines'
import { dataOf, ownEvents } from '../events'
import { modes } from '../modes'

export function setupOf(lines: Lines): SessionSetup {
  const last = (type: string) => dataOf(ownEvents(lines, type).next().value)
  const { newModel, reasoningEffort } = last('session.model_change')
  const model = known({ model: string(newModel), effort: string(reasoningEffort) })
  const { newMode = 'interactive' } = last('session.mode_changed')
  if (newMode === 'interactive' || newMode === 'plan') return { ...model, mode: modes[newMode] }
  if (newMode !== 'autopilot') return model
  // A terminal can run on autopilot and still refuse what it would ask about. Over ACP, autopilot allows everything.
  const { allowAllPermissions, mode } = last('session.permissions_changed')
  const allowsAll = allowAllPermissions === true || mode === 'allow-all'
  return { ...model, [allowsAll ? 'mode' : 'lapsedMode']: modes.autopilot }
}
