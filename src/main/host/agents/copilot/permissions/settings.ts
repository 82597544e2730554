/** Copilot's settings, and its own state, which has a comment at the top. */
import { isAbsolute, join } from 'node:path'
import { isWithin } from '../../../../paths'
import type { Environment } from '../../../environment'
import { readJsonc } from '../../jsonc'
import { type Fields, strings } from '../../logs/json'
import { copilotHome } from '../paths'

/** Older versions keep both in `config.json`. */
export async function userSettings(env: Environment): Promise<Fields> {
  const [state, settings] = await Promise.all(
    ['config.json', 'settings.json'].map((name) => readJsonc(join(copilotHome(env), name))),
  )
  return { ...settings, ...state }
}

export function isTrusted(folder: string, settings: Fields, env: Environment): boolean {
  const trusted = strings(settings.trustedFolders ?? settings.trusted_folders)
  return env.COPILOT_ALLOW_ALL === 'true' || trusted.some((top) => isAbsolute(top) && isWithin(folder, top))
}
