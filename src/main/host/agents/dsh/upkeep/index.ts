import type { Upkeep } from '../../agent'
import { checkStore } from './check'
import { placesOf } from './places'
import { planRepair } from './plan'
import { repair } from './repair'

export const dshUpkeep: Upkeep = {
  check: async (environment) => checkStore(await placesOf(environment)),
  plan: async (environment, move) => planRepair(await placesOf(environment), move).summary,
  repair: async (environment, move) => repair(await placesOf(environment), move),
}
