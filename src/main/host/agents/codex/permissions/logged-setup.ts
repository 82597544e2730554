/** What a Codex log says of the model, effort and mode that its session was left with. */
import { known } from '../../../../../shared/rows'
import type { SessionSetup } from '../../../../../shared/session'
import { type Fields, fields, records, string } from '../../logs/json'
import type { Lines } from '../../logs/lines'
import { excludesTemporary, isProfile, plainMode, profileMode, stricter } from './modes'

const reachBytes = 64 * 1024 * 1024

/**
 * Each turn logs its policy. Settings that are logged after it are either the user's later choice or the defaults of
 * a program that only opened the session, so they can tighten the turn's policy and never loosen it.
 */
export function setupOf(lines: Lines): SessionSetup {
  let later: Fields | undefined
  for (const { row } of lines.containing('"approval_policy"', lines.size, lines.size - reachBytes)) {
    const payload = fields(row?.payload)
    if (payload.type === 'thread_settings_applied') later ??= fields(payload.thread_settings)
    if (row?.type !== 'turn_context') continue
    const mode = later ? stricter(modeOf(payload), modeOf(later)) : modeOf(payload)
    const reviewer = isProfile(mode) ? string(payload.approvals_reviewer) : undefined
    return known({ model: string(payload.model), effort: string(payload.effort), mode, reviewer })
  }
  return {}
}

/** Undefined unless one of the adapter's modes allows no more than the policy did. */
function modeOf(policy: Fields): string | undefined {
  const sandbox = policy.sandbox_policy ? fields(policy.sandbox_policy) : sandboxOf(fields(policy.permission_profile))
  const named = profileMode(fields(policy.active_permission_profile).id)
  if (named) return policy.approval_policy === 'untrusted' ? undefined : named
  if (excludesTemporary(sandbox)) return undefined
  return plainMode(sandbox.type ?? sandbox.mode, policy.approval_policy, policy.approvals_reviewer)
}

/** Settings name no sandbox, but list what may be written. */
function sandboxOf(profile: Fields): Fields {
  if (profile.type === 'disabled') return { type: 'danger-full-access' }
  const writable = records(fields(profile.file_system).entries).filter(({ access }) => access === 'write')
  const has = (kind: string) => writable.some(({ path }) => fields(fields(path).value).kind === kind)
  if (writable.length === 0) return { type: 'read-only' }
  return { type: 'workspace-write', exclude_slash_tmp: !has('slash_tmp'), exclude_tmpdir_env_var: !has('tmpdir') }
}
