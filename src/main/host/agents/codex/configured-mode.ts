/**
 * The adapter starts every session in its "agent" mode, whatever `config.toml` says. This finds the adapter's mode
 * that comes closest to the user's settings without allowing more than they do.
 */
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parse } from 'smol-toml'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'

type Config = Record<string, unknown>

/** From the strictest. */
const modes = ['read-only', 'workspace-write', 'agent', 'agent-full-access'] as const
type Mode = (typeof modes)[number]

const builtInProfiles: Record<string, string> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
}

/** Undefined leaves the choice to the adapter, which does honour its own variable and named permission profiles. */
export async function configuredMode(cwd: string, env: Environment): Promise<Mode | undefined> {
  if (env.INITIAL_AGENT_MODE) return undefined
  const home = homeOf(env)
  const user = { ...(await read('/etc/codex')), ...(await read(env.CODEX_HOME || join(home, '.codex'))) }
  const projects: Record<string, Config | undefined> = Object(user.projects)
  let project: Config = {}
  let trust: unknown
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    trust ??= projects[folder]?.trust_level
    if (folder === home) break
    project = { ...(await read(join(folder, '.codex'))), ...project }
  }
  // That is Codex's default in a folder that the user has called untrusted.
  if (trust === 'untrusted') user.approval_policy ??= 'untrusted'
  // Anyone can have written a project's settings, so they may only tighten the user's.
  const [own, layered] = [modeOf(user), modeOf({ ...user, ...project })]
  // What a named profile allows is unknown, so only the strictest mode counts as tighter.
  const ceiling = own ?? (user.default_permissions === undefined ? 'agent' : 'workspace-write')
  return layered && modes.indexOf(layered) < modes.indexOf(ceiling) ? layered : own
}

function modeOf(config: Config): Mode | undefined {
  const { default_permissions: profile, approval_policy: policy, approvals_reviewer: reviewer } = config
  if (config.sandbox_mode === 'read-only') return 'read-only'
  if (typeof profile === 'string' && !builtInProfiles[profile]) return undefined
  const sandbox = typeof profile === 'string' ? builtInProfiles[profile] : config.sandbox_mode
  if (sandbox === undefined && policy === undefined && reviewer === undefined) return undefined
  if (sandbox === 'read-only' || policy === 'untrusted') return 'read-only'
  if (sandbox === 'danger-full-access' && policy === 'never') return 'agent-full-access'
  return reviewer === 'auto_review' ? 'agent' : 'workspace-write'
}

async function read(folder: string): Promise<Config> {
  const text = await readFile(join(folder, 'config.toml'), 'utf8').catch(() => '')
  try {
    const config = parse(text.replace(/^\uFEFF/, ''))
    const profiles: Config = Object(config.profiles)
    return typeof config.profile === 'string' ? { ...config, ...Object(profiles[config.profile]) } : config
  } catch {
    // What the file asks for is unknown.
    return { sandbox_mode: 'read-only' }
  }
}
