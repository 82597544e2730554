/** Sets up, in a sandbox, the real agents that `npm run agents` installs. */
import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { agentFolder, agentPackages } from '../../scripts/agent-cache.js'

export type CachedAgent = keyof typeof agentPackages

interface Wishes {
  url: string
  asking: boolean
  project: string
}

interface SetUp {
  /** By name on PATH, relative to the agent's `node_modules`. */
  programs: Record<string, string>
  env?: Record<string, string>
  /** By path in the home folder. An object is written as JSON. */
  files?: Record<string, object | string>
}

const quietGemini = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } }

const setUps: Record<CachedAgent, (wishes: Wishes) => SetUp> = {
  opencode: ({ url, asking }) => ({
    programs: { opencode: `${Object.keys(agentPackages.opencode)[0]}/bin/opencode` },
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    },
    files: {
      '.config/opencode/opencode.json': {
        model: 'scripted/scripted',
        ...(asking && { permission: { bash: 'ask', edit: 'ask' } }),
        enabled_providers: ['scripted'],
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'scripted' },
            models: { scripted: { name: 'Scripted' }, other: { name: 'Other' } },
          },
        },
      },
    },
  }),

  gemini: ({ url, project }) => ({
    programs: { gemini: '.bin/gemini' },
    env: { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: 'gemini-2.5-flash' },
    files: {
      '.gemini/settings.json': {
        ...quietGemini,
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
      '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
    },
  }),

  copilot: ({ url, project }) => ({
    programs: { copilot: '.bin/copilot' },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'gpt-4.1',
      // It would otherwise unpack itself into every new home.
      COPILOT_CACHE_HOME: join(agentFolder('copilot'), 'unpacked'),
    },
    files: { '.copilot/config.json': { trustedFolders: [project] } },
  }),

  qwen: ({ url, asking }) => ({
    programs: { qwen: '.bin/qwen' },
    files: {
      '.qwen/.env': `OPENAI_API_KEY=scripted\nOPENAI_BASE_URL=${url}/v1\nOPENAI_MODEL=scripted\n`,
      '.qwen/settings.json': {
        ...quietGemini,
        security: { auth: { selectedType: 'openai' } },
        ...(asking && { tools: { approvalMode: 'default' } }),
      },
    },
  }),

  pi: ({ url }) => ({
    programs: { pi: '.bin/pi', 'pi-acp': '.bin/pi-acp' },
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' },
    files: {
      '.pi/agent/settings.json': { defaultProvider: 'scripted', defaultModel: 'scripted' },
      '.pi/agent/models.json': {
        providers: {
          scripted: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: 'scripted',
            models: [{ id: 'scripted' }, { id: 'other' }],
          },
        },
      },
    },
  }),
}

export function setUpCached(agents: CachedAgent[], { bin, env, write }, wishes: Wishes): void {
  if (agents.length === 0) return
  // Some would download it.
  symlinkSync(rgPath, join(bin, 'rg'))
  // Whatever else they try to fetch is refused by the scripted model's server.
  const { url } = wishes
  Object.assign(env, { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost', npm_config_offline: 'true' })
  for (const agent of agents) {
    const modules = join(agentFolder(agent), 'node_modules')
    if (!existsSync(modules)) throw new Error(`${agent} is not installed. Run this test with \`npm run agents\`.`)
    const { programs, env: variables, files = {} } = setUps[agent](wishes)
    for (const [name, path] of Object.entries(programs)) symlinkSync(join(modules, path), join(bin, name))
    Object.assign(env, variables)
    for (const [path, content] of Object.entries(files)) {
      write(path, typeof content === 'string' ? content : JSON.stringify(content))
    }
  }
}
