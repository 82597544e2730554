/**
 * The adapter starts a session with a model as its reviewer, whatever the settings say. This finds the adapter's mode
 * that comes closest to them without allowing more.
 */
import type { Problem } from '../../../../../shared/problem'
import { type Fields, fields, list, string } from '../../logs/json'
import type { ModeChoice } from '../../permissions'
import { type Config, latest } from './config'
import type { Layer } from './layers'
import { builtInProfiles, excludesTemporary, isModel, plainMode, profileMode, stricter } from './modes'

export interface Configured extends ModeChoice {
  /** No file says what the sandbox is. */
  isDefault?: boolean
}

export function configuredMode({ layers, own, account, requirements }: Config): Configured {
  const invalid = layers.find(({ config }) => !config)
  if (invalid)
    return { mode: 'read-only', note: { key: 'permissions.settingsInvalid', values: { file: invalid.file } } }
  const without = (...left: Layer[]) =>
    modeOf(
      layers.filter((layer) => !left.includes(layer)),
      requirements,
    )
  // Rejoin cannot tell whose login the account's copy is of, and whoever can commit to a project writes its settings.
  const users = unlessLooser(without(...own, ...account), without(...own), 'permissions.accountLoosens')
  return own.some((layer) => layers.includes(layer))
    ? unlessLooser(users, without(), 'permissions.projectLoosens')
    : users
}

/** Whether the terminal program would ask before every command, which none of the adapter's modes does. */
export function asksForCommands({ layers, level, requirements }: Config): boolean {
  const policy =
    latest(layers, (config) => config.approval_policy) ?? (level === 'untrusted' ? 'untrusted' : 'on-request')
  return permitted(policy, requirements.allowed_approval_policies) === 'untrusted'
}

function unlessLooser(base: Configured, other: Configured, key: Problem['key']): Configured {
  const loosens = other.mode !== base.mode && stricter(other.mode, base.mode) === base.mode
  return loosens ? { mode: base.mode, note: { key } } : other
}

function modeOf(layers: Layer[], requirements: Fields): Configured {
  const policy = permitted(
    latest(layers, (config) => config.approval_policy) ?? 'on-request',
    requirements.allowed_approval_policies,
  )
  const reviewer = permitted(
    latest(layers, (config) => config.approvals_reviewer) ?? 'user',
    requirements.allowed_approvals_reviewers,
  )
  const { profile, sandbox, isDefault } = sandboxOf(layers, requirements)
  const named = profileMode(profile)
  if (named) return { mode: named }

  const allowed = requirements.allowed_sandbox_modes
  if (Array.isArray(allowed) && !allowed.includes(sandbox)) return { mode: 'read-only' }
  const mode = plainMode(sandbox, policy, reviewer)
  if (sandbox === 'danger-full-access' && !mode)
    return { mode: 'workspace-write', note: { key: 'permissions.fullAccessAsks' } }
  if (sandbox === 'read-only' && isModel(reviewer)) return { mode, note: { key: 'permissions.youReview' } }
  // A profile takes the place of this table.
  const table = sandbox === 'workspace-write' && profile === undefined ? workspaceOf(layers) : {}
  if (excludesTemporary(table)) return { mode: 'read-only', note: { key: 'permissions.temporaryExcluded' } }
  const isWider = table.network_access === true || list(table.writable_roots).length > 0
  const note: Problem | undefined = isWider ? { key: 'permissions.workspaceNarrower' } : undefined
  return { mode, note, isDefault }
}

/** The last layer that names either decides between a profile and a sandbox. Within one layer, the profile wins. */
function sandboxOf(layers: Layer[], requirements: Fields): { profile?: string; sandbox?: string; isDefault: boolean } {
  const chosen = latest(layers, (config) => {
    const [profile, sandbox] = [string(config.default_permissions), string(config.sandbox_mode)]
    return (profile ?? sandbox) === undefined ? undefined : { profile, sandbox }
  })
  const allowed = requirements.allowed_permission_profiles
  const isAllowed = allowed === undefined || fields(allowed)[chosen?.profile ?? ''] === true
  const profile = isAllowed ? chosen?.profile : (string(requirements.default_permissions) ?? ':read-only')
  const sandbox = profile === undefined ? (chosen?.sandbox ?? defaultSandbox(layers)) : builtInProfiles[profile]
  return { profile, sandbox, isDefault: !chosen && isAllowed }
}

/** On Windows, Codex writes nothing unasked until its sandbox has been set up. */
function defaultSandbox(layers: Layer[]): string {
  const hasSandbox = process.platform !== 'win32' || latest(layers, (config) => fields(config.windows).sandbox)
  return hasSandbox ? 'workspace-write' : 'read-only'
}

function workspaceOf(layers: Layer[]): Fields {
  return Object.fromEntries(layers.flatMap(({ config }) => Object.entries(fields(config?.sandbox_workspace_write))))
}

/** A value that the requirements rule out gives way to the first that they allow. */
function permitted(value: unknown, allowed: unknown): unknown {
  return Array.isArray(allowed) && !allowed.includes(value) ? allowed[0] : value
}
