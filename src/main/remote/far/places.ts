/** Where things are on a machine that Rejoin reaches over a link. */
import { join, resolve } from 'node:path'
import { machineId } from './machine-id'

/** This code is in `<home>/app-<build>-<system>/out/main`. */
export const home = resolve(import.meta.dirname, '../../..')
export const dataFolder = join(home, 'data')

/** Machines can share a home folder, but no socket. Only the user can enter it. */
export const runFolder = join(home, 'run', machineId())

/** Relative to `runFolder`, since a socket's path has to be short. */
export const socketName = 'host.sock'
export const logFile = join(runFolder, 'host.log')
/** Leads to the ssh agent of the latest link, if the user's config forwards one. */
export const agentSocket = join(runFolder, 'agent.sock')
