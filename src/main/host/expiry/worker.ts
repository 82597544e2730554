/** The thread that looks for the sessions that are about to be deleted. */
import type { RetentionPolicy } from '../../../shared/expiry'
import { builtInAgent } from '../agents'
import type { Environment } from '../environment'
import { serveThread } from '../threads/thread'

const finder = {
  async deadlines(agent: string, environment: Environment, policy: RetentionPolicy, before: number) {
    return (await (await builtInAgent(agent)?.retention?.())?.deadlines(environment, policy, before)) ?? []
  },
}

export type Finder = typeof finder

serveThread(finder)
