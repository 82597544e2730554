import type { Environment } from '../../../environment'
import type { Upkeep } from '../../agent'
import { dsh } from '..'
import { checkStore } from './check'
import { placesOf } from './places'
import { planRepair } from './plan'
import { repair } from './repair'

export const dshUpkeep: Upkeep = {
  check: async (environment) => checkStore(await placesOf(environment)),
  plan: async (environment, move) => planRepair(await placesOf(environment), move).summary,
  repair: async (environment, move) => repair(await placesOf(environment), move, (id) => titleOf(id, environment)),
}

async function titleOf(sessionId: string, environment: Environment): Promise<string | undefined> {
  const source = await dsh.source?.(environment)
  const session = await source?.locate(sessionId)
  return session && ((await source?.refine?.(session)) ?? (await source?.summarize(session)))?.title
}
