import { checkStore } from './check'
import { planRepair } from './plan'
import { repair } from './repair'
import { placesOf } from './places'
import type { Move } from '../../../../../shared/doctor'
import type { Environment } from '../../../environment'

export const dshUpkeep = {
  agent: 'dsh',
  check: async (environment: Environment) => checkStore(await placesOf(environment)),
  plan: async (environment: Environment, move: Move) => planRepair(await placesOf(environment), move).summary,
  repair: async (environment: Environment, move: Move) => repair(await placesOf(environment), move),
}
