import { agentPlaces, agentSummary, type Finding, runtimeSummary } from '../../shared/doctor'
import type { Translate } from '../../shared/locales'
import { shellCommand } from '../host/processes/shell-command'
import { createLiveSessions } from '../host/live/create'
import { examine } from '../host/doctor/examine'
import { checkStores } from '../host/doctor/stores'
import { readMoves } from '../host/host-data'
import { installedAdapter } from '../host/install/installed'
import { dataFolder } from '../storage/data-folder'
import { readSettings } from '../storage/settings-file'
import type { Command } from './command'
import { sentence } from './output'

/** Exits with 1 on a fault, and with 3 when there is none but something could not be checked. */
export const run: Command = async ({ flags, environment, byAgent, library, t, out }) => {
  const folder = dataFolder(environment)
  const settings = () => readSettings(folder).value
  const liveSessions = createLiveSessions({
    library,
    settings,
    trusted: { get: () => [], set: async () => {} },
    environment: async () => environment,
    installedAdapter: (agent) => installedAdapter(folder, agent),
    find: (ref) => library.find(ref.sessionId, ref.agent),
  })
  const host = { library, liveSessions, settings, moved: readMoves(folder), environment: async () => environment }
  const { runtime, agents, findings } = await examine(host, () => checkStores(environment, byAgent)).finally(() =>
    liveSessions.shutdown(),
  )

  if (flags.json) {
    out.json({
      runtime,
      agents,
      findings: findings.map((found) => ({ ...found, message: sentence(found.problem, t) })),
    })
  } else {
    const names = new Map(agents.map(({ id, name }) => [id, name]))
    for (const agent of agents)
      out.line([`${agent.name}: ${agentSummary(agent, t)}`, ...agentPlaces(agent, t)].join('\n  '))
    out.line(runtimeSummary(runtime, t))
    for (const found of findings)
      out.line(`\n${t(`doctor.level.${found.level}`)} (${names.get(found.agent)})\n${describe(found, t)}`)
    if (findings.length === 0) out.line(`\n${t('doctor.healthy')}`)
  }
  const has = (level: Finding['level']) => findings.some((found) => found.level === level)
  return has('fault') ? 1 : has('unchecked') ? 3 : 0
}

function describe({ problem, repair }: Finding, t: Translate): string {
  const to = repair?.to ? shellCommand([repair.to]) : t('doctor.newFolder')
  const command = repair ? `\n${shellCommand(['rejoin', 'repair', repair.from])} ${to}` : ''
  return (sentence(problem, t) + command).replaceAll(/^/gm, '  ')
}
