/** Holds a Codex session to the policy that the terminal program would give it, or to a stricter one. */
import type { Environment } from '../../../environment'
import { type Fields, fields, parseFields } from '../../logs/json'
import type { Earlier, ModeChoice, Start } from '../../permissions'
import { type Config, latest, readConfig } from './config'
import { asksForCommands, configuredMode } from './configured-mode'
import { isModel, isProfile, stricter } from './modes'

export async function start(cwd: string, env: Environment, earlier?: Earlier): Promise<Start> {
  const since = Date.now()
  const atStart = await readConfig(cwd, env, since)
  const noCommands = asksForCommands(atStart)
  return {
    cwd: atStart.path,
    env: overrides(atStart, env, noCommands),
    async choose(own) {
      if (noCommands) return { mode: 'read-only', note: { key: 'permissions.noCommands' } }
      // Codex has fetched its account's settings by now.
      const config = await readConfig(cwd, env, since)
      return earlier ? carriedOn(config, earlier) : fresh(config, own, env.INITIAL_AGENT_MODE)
    },
  }
}

/** `variable` is the adapter's own way to choose a mode, of which the terminal program knows nothing. */
function fresh(config: Config, own: string | undefined, variable: string | undefined): ModeChoice {
  const { mode, note, isDefault } = configuredMode(config)
  if (variable && variable !== mode) {
    const isTighter = stricter(variable, mode) === variable
    return isTighter ? { mode: variable } : { mode, note: { key: 'permissions.variableIgnored' } }
  }
  // The adapter also sees a profile that is in no file, such as one from a source that Rejoin does not read.
  return isDefault && isProfile(own) ? { mode: own } : { mode, note }
}

/** The terminal program resumes with the logged policy, but forks with that of the settings. */
function carriedOn(config: Config, { mode, reviewer, chosen, forks }: Earlier): ModeChoice {
  const configured = configuredMode(config)
  const same = (choice: string | undefined) => ({
    mode: choice,
    note: choice === configured.mode ? configured.note : undefined,
  })
  if (chosen) return same(mode)
  // A profile's mode takes its reviewer from the settings.
  if (reviewer === 'user' && isModel(latest(config.layers, (layer) => layer.approvals_reviewer))) {
    return { mode: 'read-only', note: { key: 'permissions.modeUnknown' } }
  }
  if (mode === undefined) return configured.mode === 'read-only' && configured.note ? configured : {}
  return same(forks ? stricter(mode, configured.mode) : mode)
}

/** The adapter passes this variable's settings to Codex for one run. Nothing is written to `config.toml`. */
function overrides(config: Config, env: Environment, noCommands: boolean): Environment | undefined {
  const users = parseFields(env.CODEX_CONFIG ?? '') ?? {}
  const added: Record<string, Fields> = {}
  // The user has answered in Rejoin. The adapter would trust only the session's own folder, and not its project.
  if (config.level === undefined && !config.isBare) {
    added.projects = { ...fields(users.projects), [config.trustedAs]: { trust_level: 'trusted' } }
  }
  if (noCommands) added.features = { ...fields(users.features), shell_tool: false }
  return Object.keys(added).length > 0 ? { CODEX_CONFIG: JSON.stringify({ ...users, ...added }) } : undefined
}
