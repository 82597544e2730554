import { findElectron } from '../../../../bin/find-electron.js'
import { dependencies } from '../../../../package.json'
import type { Runtime } from '../../../shared/doctor'

const wanted = Number.parseInt(dependencies.electron.replace(/^\D+/, ''))

export function runtime(): Runtime {
  const electron = process.versions.electron ?? installedElectron()
  const isFallback = Number.parseInt(electron ?? '') < wanted
  return { node: process.versions.node, electron, insteadOf: isFallback ? wanted : undefined }
}

/** A subcommand may run on the system's Node, beside the Electron that the app would get. */
function installedElectron(): string | undefined {
  try {
    return findElectron()?.version
  } catch {
    return undefined
  }
}
