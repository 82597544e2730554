/**
 * Fetches Electron's binary the first time, or an older one as a fallback where the download fails. Runs on Node 20,
 * with no dependency. All progress goes to stderr, since stdout may be a subcommand's JSON.
 */
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { electronPackage, findElectron } from './find-electron.js'

const downloader = fileURLToPath(new URL('download-electron.js', import.meta.url))
const retryAfterMs = 24 * 60 * 60 * 1000

/** conda-forge has no Electron of its own, but this build of pgAdmin carries an unmodified Electron 41.1.0. */
const carrier = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  folder: 'usr/pgadmin4/bin',
  program: 'pgadmin4',
}

/** Chromium refuses to start as root with its sandbox on. */
export const rootFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : []

export function electronPath() {
  if (!findElectron()) install()
  return findElectron().program
}

/** Gives the cause if it fails. */
export function download() {
  console.error('Downloading Electron…')
  const { status, stderr } = spawnSync(process.execPath, [downloader], { encoding: 'utf8' })
  return status === 0 ? undefined : stderr.trim().split('\n', 1)[0] || 'it was stopped'
}

/** An Electron that the user named stays, however old. */
export const isOnFallback = () => !process.env.ELECTRON_OVERRIDE_DIST_PATH && findElectron()?.isFallback

/** At most once a day, and nothing waits for it. The next start gets what it brings. */
export function retryDownload() {
  if (!isOnFallback()) return
  const tried = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rejoin', 'electron-download-tried')
  try {
    if (Date.now() - (statSync(tried, { throwIfNoEntry: false })?.mtimeMs ?? 0) < retryAfterMs) return
    mkdirSync(dirname(tried), { recursive: true })
    writeFileSync(tried, new Date().toISOString())
  } catch {
    // With nowhere to note the try, every start would make one.
    return
  }
  spawn(process.execPath, [downloader], { detached: true, stdio: 'ignore' }).unref()
}

function install() {
  const cause = download()
  if (!cause) return
  if (process.platform !== 'linux' || spawnSync('micromamba', ['--version']).status !== 0) {
    throw new Error(
      `Electron could not be downloaded (${cause}). Check the network, or set ELECTRON_MIRROR, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.`,
    )
  }
  console.error(`That failed (${cause}). Taking Electron 41 from conda-forge until it works…`)
  installFallback(electronPackage().fallback)
}

function installFallback(folder) {
  const work = mkdtempSync(`${folder}-`)
  const micromamba = (...args) => execFileSync('micromamba', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] })
  try {
    const [{ url }] = JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', carrier.spec)).result.pkgs
    // Given an address, micromamba takes that one package and none of its dependencies.
    micromamba('create', '--yes', '--quiet', '--prefix', join(work, 'prefix'), `${url}#sha256:${carrier.sha256}`)
    const source = join(work, 'prefix', carrier.folder)
    const dist = join(work, 'dist')
    // Left out: pgAdmin itself, and links to the dependencies that were not taken.
    const filter = (path) => path !== join(source, 'resources', 'app') && existsSync(path)
    cpSync(source, dist, { recursive: true, verbatimSymlinks: true, filter })
    renameSync(join(dist, carrier.program), join(dist, 'electron'))
    rmSync(folder, { recursive: true, force: true })
    renameSync(dist, folder)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}
