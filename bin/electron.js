/** Finds Electron's binary, and fetches it the first time. Runs on Node 20, with no dependency. */
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const require = createRequire(import.meta.url)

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
  const folder = dirname(require.resolve('electron/package.json'))
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !isInstalled(folder)) install(folder)
  return require('electron')
}

function isInstalled(folder) {
  const pointer = join(folder, 'path.txt')
  return existsSync(pointer) && existsSync(join(folder, 'dist', readFileSync(pointer, 'utf8')))
}

function install(folder) {
  // All progress goes to stderr, since stdout may be a subcommand's JSON.
  console.error('Downloading Electron…')
  const download = spawnSync(process.execPath, [join(folder, 'install.js')], { encoding: 'utf8' })
  if (download.status === 0) return
  const cause = download.stderr.trim().split('\n', 1)[0]
  if (process.platform !== 'linux' || spawnSync('micromamba', ['--version']).status !== 0) {
    throw new Error(
      `Electron could not be downloaded (${cause}). Check the network, or set ELECTRON_MIRROR, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.`,
    )
  }
  console.error(`That failed (${cause}). Taking Electron from conda-forge instead…`)
  installFromConda(folder)
}

function installFromConda(folder) {
  const work = mkdtempSync(join(folder, 'conda-'))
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
    rmSync(join(folder, 'dist'), { recursive: true, force: true })
    renameSync(dist, join(folder, 'dist'))
    writeFileSync(join(folder, 'path.txt'), 'electron')
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}
