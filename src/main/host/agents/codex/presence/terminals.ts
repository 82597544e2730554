/**
 * Codex's terminal programs run their sessions in one shared server, which holds the locks and names no client.
 * A terminal takes its lock as it starts, so a session belongs to the last one that started in its folder before that.
 * `/new` and `/quit` break that rule, which shows as a terminal with two sessions or none.
 */
import { agentHome } from '../../logs/files'
import type { Environment } from '../../../environment'
import type { ProcessRow } from '../../../processes/process-table'
import { argumentsOf, perProcess, processOf, runningProcesses, whereabouts } from '../../../processes/running'

export interface Served {
  sessionId: string
  /** Unknown until its first prompt. */
  cwd?: string
  lockedAt: number
}

export interface Terminal {
  pid: number
  startedAt: number
  args: string[]
  cwd?: string
}

/** Its session may be in another folder, and may have been locked before. */
const roams = /^(resume|fork|-C.*|--cd(=.*)?|--worktree)$/

export function roleOf(args: readonly string[]): 'server' | 'app' | 'script' | 'terminal' {
  if (args.includes('app-server')) return args.includes('--managed-daemon') ? 'server' : 'app'
  return args.some((word) => /^(exec|e|review|mcp-server)$/.test(word)) ? 'script' : 'terminal'
}

const codexHome = (variables: Environment) => agentHome(variables, 'CODEX_HOME', '.codex')

const describe = perProcess(async (row: ProcessRow) => {
  const [args, place] = await Promise.all([argumentsOf(row.pid), whereabouts(row, 'CODEX_HOME', codexHome)])
  return { ...place, args }
})

/** Those that use the server of this home, the latest first. */
export async function terminalsOf(home: string): Promise<Terminal[]> {
  const rows = (await runningProcesses()).filter(({ name, tty }) => tty && /^codex(-(x86|aarch).*)?$/.test(name))
  // The listing keeps a process that has ended until its parent has noticed.
  const alive = (await Promise.all(rows.map(({ pid }) => processOf(pid)))).filter((row) => row !== undefined)
  return (await Promise.all(alive.map(describe)))
    .filter(({ args, home: own }) => own === home && roleOf(args) === 'terminal' && !args.includes('--no-daemon'))
    .sort((a, b) => b.startedAt - a.startedAt)
}

/** By session id. One that is left out has no terminal any more. */
export function pairUp(sessions: Served[], terminals: Terminal[]): Map<string, { pid: number; isGuess: boolean }> {
  const roaming = terminals.filter(({ args }) => args.some((word) => roams.test(word)))
  const choices = sessions.flatMap(({ sessionId, cwd, lockedAt }) => {
    const named = terminals.filter(({ args }) => args.includes(sessionId))
    const earlier = terminals.filter(
      (terminal) => terminal.cwd === (cwd ?? terminal.cwd) && terminal.startedAt <= lockedAt,
    )
    const candidates = [named, earlier, roaming].find(({ length }) => length > 0) ?? []
    const [chosen] = candidates
    return chosen ? { sessionId, chosen, candidates, isLoose: candidates !== named && roaming.includes(chosen) } : []
  })
  const hasOne = (terminal: Terminal) => choices.filter(({ chosen }) => chosen === terminal).length === 1
  const doubtful = choices.filter(({ candidates, isLoose }) => isLoose || !candidates.every(hasOne))
  const inDoubt = new Set(doubtful.flatMap(({ candidates }) => candidates))
  return new Map(choices.map(({ sessionId, chosen }) => [sessionId, { pid: chosen.pid, isGuess: inDoubt.has(chosen) }]))
}
