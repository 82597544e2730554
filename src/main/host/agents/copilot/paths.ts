import { join, resolve } from 'node:path'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'

export function copilotHome(environment: Environment): string {
  return resolve(environment.COPILOT_HOME || join(homeOf(environment), '.copilot'))
}

export function sessionsFolder(environment: Environment): string {
  return join(copilotHome(environment), 'session-state')
}
