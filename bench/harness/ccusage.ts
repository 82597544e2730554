/** ccusage, the peer for Usage. It is installed into a cache outside the project, and only ever run. */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

const version = '18.0.11'
const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rejoin-bench', `ccusage-${version}`)
const program = join(folder, 'node_modules/ccusage/dist/index.js')

/** From the start of its process to its end. The totals are under Rejoin's names. */
export function ccusage(box) {
  if (!existsSync(program)) {
    mkdirSync(folder, { recursive: true })
    const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', `ccusage@${version}`]
    execFileSync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] })
  }
  const started = performance.now()
  const output = execFileSync(process.execPath, [program, 'daily', '--offline', '--json'], {
    env: { PATH: '/usr/bin:/bin', HOME: box.home },
    cwd: box.home,
    encoding: 'utf8',
  })
  const ms = performance.now() - started
  const { inputTokens, cacheReadTokens, cacheCreationTokens, outputTokens } = JSON.parse(output).totals
  return {
    ms,
    totals: { input: inputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheCreationTokens, output: outputTokens },
  }
}
