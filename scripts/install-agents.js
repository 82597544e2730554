/** Installs the real agents that the cache lacks, about 1 GB in all. No package gets to run an install script. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { agentCache, agentFolder, agentPackages } from './agent-cache.js'
import { npm } from './run.js'

const flags = [
  '--ignore-scripts',
  '--include=optional',
  '--global=false',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
]

for (const [agent, dependencies] of Object.entries(agentPackages)) {
  const folder = agentFolder(agent)
  if (existsSync(folder)) continue
  console.error(`Installing ${Object.keys(dependencies).join(' and ')} into ${agentCache}…`)
  mkdirSync(agentCache, { recursive: true })
  const partial = mkdtempSync(`${folder}.partial-`)
  process.once('exit', () => rmSync(partial, { recursive: true, force: true }))
  writeFileSync(join(partial, 'package.json'), JSON.stringify({ private: true, dependencies }))
  npm(['install', `--prefix=${partial}`, ...flags], { cwd: partial })
  // Another checkout may have been quicker.
  if (!existsSync(folder)) renameSync(partial, folder)
}
