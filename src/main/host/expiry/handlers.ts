/** A thread starts only when a listed session is old enough to be in danger, and ends once it has answered. */
import { dayMs, type Expiring, warningMs } from '../../../shared/expiry'
import type { Handlers } from '../../../shared/ipc'
import type { expiryCalls } from '../../../shared/ipc/expiry'
import { Failure } from '../../../shared/problem'
import { localRef, sessionKey } from '../../../shared/session'
import { builtInAgent, builtInAgents } from '../agents'
import { agentEnvironment } from '../agents/environment'
import type { HostParts } from '../parts'
import { OnDemand } from '../threads/on-demand'
import type { Finder } from './worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

type Parts = Pick<HostParts, 'environment' | 'settings' | 'sessions'>

export function expiryHandlers({ environment, settings, sessions }: Parts): Handlers<keyof typeof expiryCalls> {
  const thread = new OnDemand<Finder>({
    environment,
    lingerMs: 0,
    start: createWorker,
    crash: { key: 'expiry.crashed' },
  })
  const environmentOf = async (agent: string) => agentEnvironment(agent, settings(), await environment())

  return {
    async 'expiry.list'() {
      const expiring: Expiring = { deadlines: {}, policies: {} }
      const before = Date.now() + warningMs
      for (const { id, retention } of builtInAgents) {
        const listed = retention ? sessions.all().filter(({ agent }) => agent === id) : []
        if (!retention || listed.length === 0) continue
        const variables = await environmentOf(id)
        const folders = new Set(listed.flatMap(({ cwd, folderMissing }) => (cwd && !folderMissing ? cwd : [])))
        const policy = await (await retention()).policy(variables, [...folders])
        // No session was written to earlier than its last turn.
        if (!policy || !listed.some(({ updatedAt }) => updatedAt + policy.days * dayMs < before)) continue
        expiring.policies[id] = policy
        for (const { sessionId, at } of await thread.call('deadlines', id, variables, policy, before)) {
          const ref = localRef(id, sessionId)
          if (sessions.get(ref)) expiring.deadlines[sessionKey(ref)] = at
        }
      }
      return expiring
    },

    async 'expiry.extend'({ agent, days }) {
      const retention = await builtInAgent(agent)?.retention?.()
      if (!retention) throw new Failure({ key: 'expiry.keepsAll', values: { agent } })
      await retention.extend(await environmentOf(agent), days)
    },
  }
}
