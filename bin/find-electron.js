/** Says which Electron this install runs on, and changes nothing. Runs on Node 20, with no dependency. */
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), 'utf8').trim() : undefined)

const programs = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }

export function electronPackage() {
  const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  const { version } = JSON.parse(read(folder, 'package.json'))
  return { folder, version, fallback: join(folder, '..', '.electron-fallback') }
}

/** An Electron is told by its own version file, since the package's folder may hold another than the package names. */
export function findElectron() {
  const wanted = electronPackage()
  function at(dist) {
    const version = read(dist, 'version')?.replace(/^v/, '')
    const program = join(dist, programs[process.platform] ?? 'electron')
    return { dist, program, version, isFallback: parseInt(version) < parseInt(wanted.version) }
  }
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return at(process.env.ELECTRON_OVERRIDE_DIST_PATH)
  // Electron's installer writes this file last.
  const unpacked = existsSync(join(wanted.folder, 'path.txt')) ? [join(wanted.folder, 'dist')] : []
  return [...unpacked, wanted.fallback].map(at).find(({ program }) => existsSync(program))
}
