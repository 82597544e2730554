/** The real agents that `npm run agents` tests, and where they are kept. All checkouts share the one cache. */
import { homedir } from 'node:os'
import { join } from 'node:path'

/** By the name of the agent. OpenCode's own package only copies the program from this one, in an install script. */
export const agentPackages = {
  opencode: { [`opencode-${process.platform.replace('win32', 'windows')}-${process.arch}`]: '1.19.5' },
  gemini: { '@google/gemini-cli': '0.72.0' },
  copilot: { '@github/copilot': '1.0.102' },
  qwen: { '@qwen-code/qwen-code': '0.24.4' },
  pi: { '@earendil-works/pi-coding-agent': '1.11.0', 'pi-acp': '0.0.34' },
}

export const agentCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rejoin-test-agents')

/** An npm project with the agent's packages. It exists only once it is whole. */
export function agentFolder(agent) {
  return join(agentCache, [agent, ...Object.values(agentPackages[agent]), process.platform, process.arch].join('-'))
}
