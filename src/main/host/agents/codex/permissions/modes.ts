/** The adapter's modes. Each plain one is a fixed policy, whatever the settings say. A named profile is a mode too. */
import type { Freedom } from '../../freedom'
import type { Fields } from '../../logs/json'

/** From the strictest. */
const plainModes = ['read-only', 'workspace-write', 'agent', 'agent-full-access']
const profilePrefix = 'permission-profile:'

/** The sandbox of each built-in profile. */
export const builtInProfiles: Record<string, string> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
}

export function profileMode(profile: unknown): string | undefined {
  return typeof profile === 'string' && !profile.startsWith(':') ? profilePrefix + profile : undefined
}

export function isProfile(mode: string | undefined): boolean {
  return mode?.startsWith(profilePrefix) ?? false
}

/** Undefined where neither is known to allow less: a named profile can be both wider and narrower than a plain mode. */
export function stricter(one: string | undefined, other: string | undefined): string | undefined {
  if (one === other) return one
  if (one === 'read-only' || other === 'agent-full-access') return one
  if (other === 'read-only' || one === 'agent-full-access') return other
  return [one, other].every((mode) => plainModes.includes(mode ?? '')) ? 'workspace-write' : undefined
}

/** A named profile can be anything, and so is not on the scale. */
const freedoms = new Map<unknown, Freedom>([
  ['read-only', 'asks'],
  ['workspace-write', 'runs'],
  ['agent', 'runs'],
  ['agent-full-access', 'everything'],
])

export function freedom(mode: string | undefined): Freedom | undefined {
  return freedoms.get(mode)
}

/** The plain mode with a policy's sandbox and reviewer. Only full access never asks, and nothing else has no sandbox. */
export function plainMode(sandbox: unknown, policy: unknown, reviewer: unknown): string | undefined {
  if (sandbox === 'read-only') return 'read-only'
  if (sandbox === 'danger-full-access') return policy === 'never' ? 'agent-full-access' : undefined
  if (sandbox !== 'workspace-write' || policy === 'untrusted') return undefined
  return isModel(reviewer) && policy === 'on-request' ? 'agent' : 'workspace-write'
}

export function isModel(reviewer: unknown): boolean {
  return reviewer === 'auto_review' || reviewer === 'guardian_subagent'
}

/** The plain modes that write to the workspace always write to the temporary folders too. */
export function excludesTemporary(workspace: Fields): boolean {
  return workspace.exclude_slash_tmp === true || workspace.exclude_tmpdir_env_var === true
}
