/**
 * The doctor's report. Only what is broken is a fault: an agent that is not installed or not signed in, and a folder
 * that was deleted, are how many sound machines are.
 */
import type { AgentInfo, AgentStatus } from '../../../shared/agents'
import type { Finding, Report } from '../../../shared/doctor'
import { type SessionSummary, thisMachine } from '../../../shared/session'
import type { Settings } from '../../../shared/settings'
import { listAgents } from '../agents'
import type { Environment } from '../environment'
import { absentAgents } from '../install/available-agents'
import type { LiveSessions } from '../live/live-sessions'
import type { Library } from '../library/library'
import type { MovedFolders } from '../sessions/moved-folders'
import { placesOf } from './places'
import { runtime } from './runtime'
import type { StoreFindings } from './stores'

export interface Examined {
  library: Library
  liveSessions: Pick<LiveSessions, 'handlers'>
  settings(): Settings
  moved: MovedFolders
  environment(): Promise<Environment>
}

const levels: Finding['level'][] = ['fault', 'unchecked', 'warning']

export async function examine(host: Examined, checkStores: () => Promise<StoreFindings>): Promise<Report> {
  const statusOf = async (agent: AgentInfo) => ({
    name: agent.name,
    places: await placesOf(agent.id, host.settings(), await host.environment()),
    ...(await host.liveSessions.handlers['agents.status']({ machine: thisMachine, agent: agent.id })),
  })
  const absent = await absentAgents(host.settings(), await host.environment())
  const agents = listAgents(host.settings()).filter(({ id }) => !absent.includes(id))
  const [statuses, { upserts, hints }, ofStores] = await Promise.all([
    Promise.all(agents.map(statusOf)),
    host.library.list({}),
    checkStores(),
  ])
  const sessions = Map.groupBy(upserts, ({ agent }) => agent)
  const findings = [...statuses.flatMap(agentFindings), ...[...ofStores.values()].flat()]
  for (const [agent, problem] of Object.entries(hints)) {
    const told = ofStores.get(agent)?.some((found) => found.problem.key === problem.key)
    if (!told) findings.push({ agent, level: problem.key === 'logs.unreadable' ? 'unchecked' : 'warning', problem })
  }
  for (const [agent, own] of sessions) findings.push(...goneFolders(agent, own, host.moved, ofStores.has(agent)))
  return {
    runtime: runtime(),
    agents: statuses.map(({ id, name, source, version, login, command, places }) => {
      return { id, name, source, version, login, command, ...places, sessions: sessions.get(id)?.length ?? 0 }
    }),
    findings: findings.sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level)),
  }
}

function agentFindings({ id: agent, name, source, login, problem }: AgentStatus & { name: string }): Finding[] {
  if (source === 'missing') return []
  if (problem) return [{ agent, level: 'fault', problem }]
  if (login !== 'signed-out') return []
  return [
    { agent, level: 'warning', problem: { key: 'doctor.signedOut', values: { agent: name }, remedies: ['sign-in'] } },
  ]
}

/** Locating a folder settles it, unless the agent's own files have to be repaired too. */
function goneFolders(agent: string, sessions: SessionSummary[], moved: MovedFolders, needsRepair: boolean): Finding[] {
  const unsettled = sessions.flatMap((logged) => {
    const { cwd, folderMissing, worktree } = moved.place(logged)
    if (needsRepair && cwd !== logged.cwd && !folderMissing) return { folder: logged.cwd, to: cwd }
    return folderMissing && !worktree ? { folder: needsRepair ? logged.cwd : cwd, to: undefined } : []
  })
  return Array.from(
    Map.groupBy(unsettled, ({ folder }) => folder),
    ([folder, group]): Finding => {
      const problem = { key: 'doctor.folderGone', values: { folder, count: group.length } } as const
      return {
        agent,
        level: 'warning',
        problem,
        folder,
        ...(needsRepair && { repair: { from: folder, to: group[0]?.to } }),
      }
    },
  )
}
