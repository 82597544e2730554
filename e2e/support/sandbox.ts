/**
 * A throwaway home in which the real agents run offline against a scripted model.
 * Its environment is built from nothing, so no agent sees the variables, settings or logins of the machine.
 */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { type CachedAgent, setUpCached } from './cached-agents.ts'

const { resolve } = createRequire(import.meta.url)
const modules = join(import.meta.dirname, '../../node_modules')
const apiKey = 'scripted-model-key-0000000000'

export interface SandboxOptions {
  /** From `startModel`. Without one, the agents can list and read but every turn fails. */
  model?: { url: string }
  /** False leaves the agents and their adapters off PATH, and writes no settings for them. */
  agents?: boolean
  /** True configures the agents to ask before they act. By default most decide for themselves. */
  asking?: boolean
  /** More agents, for the tests in `e2e/agents/`. */
  cached?: CachedAgent[]
}

export type Sandbox = ReturnType<typeof createSandbox>

export function createSandbox({ model, agents = true, asking = false, cached = [] }: SandboxOptions = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-')))
  const home = join(root, 'home')
  const project = join(home, 'project')
  /** First on PATH: put stand-in programs here. */
  const bin = join(root, 'bin')
  const temporary = join(root, 'tmp')
  for (const folder of [project, bin, temporary]) mkdirSync(folder, { recursive: true })

  const url = model?.url ?? 'http://127.0.0.1:1'
  const env: Record<string, string> = {
    PATH: [bin, '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    TMPDIR: temporary,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: apiKey,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
    SCRIPTED_API_KEY: apiKey,
    DEEPSEEK_BASE_URL: url,
    DEEPSEEK_API_KEY: apiKey,
  }

  /** Writes a file, and the folders above it. The path is relative to the home folder. */
  function write(path: string, content: string): string {
    const file = join(home, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  symlinkSync(process.execPath, join(bin, 'node'))
  if (agents) {
    for (const name of ['claude-agent-acp', 'codex-acp', 'codex']) {
      symlinkSync(realpathSync(join(modules, '.bin', name)), join(bin, name))
    }
    const claude = resolve(`@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/package.json`)
    symlinkSync(join(dirname(claude), 'claude'), join(bin, 'claude'))
    symlinkSync(join(import.meta.dirname, 'dsh/dsh.ts'), join(bin, 'dsh'))
    write('.codex/config.toml', codexConfig(url, asking, project))
    write('.claude.json', JSON.stringify(claudeState(project)))
    if (asking) write('.claude/settings.json', JSON.stringify({ permissions: { defaultMode: 'default' } }))
  }

  setUpCached(cached, { bin, env, write }, { url, asking, project })

  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 })
  return { root, home, project, bin, env, write, remove }
}

/** Lets Claude's terminal UI start without its first-run questions. */
function claudeState(project: string) {
  return {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [apiKey.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  }
}

function codexConfig(url: string, asking: boolean, project: string): string {
  return `model_provider = "scripted"
check_for_update_on_startup = false
${asking ? 'approval_policy = "on-request"\nsandbox_mode = "read-only"\n' : ''}
[projects.${JSON.stringify(project)}]
trust_level = "trusted"

[tools.update_plan]
enabled = true

[features]
plugins = false

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`
}
