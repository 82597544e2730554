/** Over ACP, Copilot follows neither `defaultMode` nor `defaultPermissionMode`, and its autopilot allows everything. */
import type { Problem } from '../../../../../shared/problem'
import type { Environment } from '../../../environment'
import type { Fields } from '../../logs/json'
import type { Earlier, ModeChoice, Start } from '../../permissions'
import { locateFolder } from '../../project-folder'
import { modes } from '../modes'
import { isTrusted, userSettings } from './settings'
import { serversOf } from './trust'

export async function start(cwd: string, env: Environment, earlier?: Earlier): Promise<Start> {
  const [folder, settings] = await Promise.all([locateFolder(cwd), userSettings(env)])
  const lacksServers = !isTrusted(folder.path, settings, env) && (await serversOf(folder)).length > 0
  const serversNote: Problem | undefined = lacksServers ? { key: 'copilot.serversIgnored' } : undefined
  const { mode, note = serversNote } = earlier ? carriedOn(earlier) : fresh(settings)
  return { cwd: folder.path, choose: () => ({ mode, note }) }
}

function fresh({ defaultMode, defaultPermissionMode = 'manual' }: Fields): ModeChoice {
  const mode = defaultMode === 'plan' ? modes.plan : modes.interactive
  const isStricter = defaultMode === 'autopilot' || defaultPermissionMode !== 'manual'
  return { mode, note: isStricter ? { key: 'copilot.defaultsIgnored' } : undefined }
}

function carriedOn({ mode, lapsedMode }: Earlier): ModeChoice {
  if (mode) return { mode }
  return { mode: modes.interactive, note: { key: lapsedMode ? 'copilot.autopilotLapsed' : 'permissions.modeUnknown' } }
}
