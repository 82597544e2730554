/**
 * The mode that the terminal program would start in. The adapter differs: it takes auto mode wherever it passes over
 * a setting, lets local settings bypass permissions, shows no warning before it does, and restores that mode.
 */
import type { Problem } from '../../../../../shared/problem'
import type { Environment } from '../../../environment'
import { fields, list } from '../../logs/json'
import type { Earlier, ModeChoice, Start } from '../../permissions'
import { sparingSettings } from '../retention'
import { bypass, isMode, stricter } from './modes'
import { isOwn, isTrusted, type Layer, readSettings, type Settings } from './settings'

export async function start(cwd: string, env: Environment, earlier?: Earlier): Promise<Start> {
  const settings = await readSettings(cwd, env)
  return {
    cwd: settings.folder.path,
    meta: { claudeCode: { options: { settings: sparingSettings(settings) } } },
    choose(own) {
      const { mode, note } = earlier ? carriedOn(settings, earlier) : fresh(settings, own)
      return { mode, note: note ?? ignoredRules(settings) }
    },
  }
}

/** The adapter also sees policies that are in no file, so its own mode counts where it is the stricter. */
function fresh(settings: Settings, own: string | undefined): ModeChoice {
  const wanted = configured(settings)
  // That is what the adapter falls back to for a model without auto mode.
  const mode = wanted.mode === 'auto' && own === 'acceptEdits' ? 'default' : stricter(wanted.mode, own)
  if (mode === wanted.mode || wanted.note) return { mode, note: wanted.note }
  return { mode, note: { key: 'permissions.modeUnavailable', values: { mode: wanted.mode } } }
}

function carriedOn(settings: Settings, { mode, lapsedMode }: Earlier): ModeChoice {
  if (lapsedMode === undefined) return { mode }
  const wanted = configured(settings)
  if (wanted.mode === bypass) return wanted
  return { mode: stricter(wanted.mode, 'default'), note: { key: 'permissions.bypassLapsed' } }
}

function configured({ layers, state }: Settings): ModeChoice & { mode: string } {
  const mode = layers.map(modeIn).findLast(isMode) ?? 'auto'
  const accepted =
    state.bypassPermissionsModeAccepted === true ||
    layers.some(({ source, settings }) => source !== 'project' && settings.skipDangerousModePermissionPrompt === true)
  return mode === bypass && !accepted ? { mode: 'default', note: { key: 'permissions.bypassNotAccepted' } } : { mode }
}

/** A folder's own settings cannot choose the two freest modes. */
function modeIn(layer: Layer): unknown {
  const { defaultMode: mode } = fields(layer.settings.permissions)
  if (isOwn(layer) && (mode === 'auto' || mode === bypass)) return undefined
  return mode === 'manual' ? 'default' : mode
}

/** Claude Code follows a project's allow rules only once it has been told itself to trust the folder. */
function ignoredRules(settings: Settings): Problem | undefined {
  const allows = ({ source, settings: { permissions } }: Layer) =>
    source === 'project' &&
    [fields(permissions).allow, fields(permissions).additionalDirectories].flatMap(list).length > 0
  return !isTrusted(settings) && settings.layers.some(allows) ? { key: 'permissions.rulesIgnored' } : undefined
}
