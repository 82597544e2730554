/** Builds the unpacked app for this platform in dist/. With `--installers`, builds the installers too. */
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'electron-builder'
import { download, isOnFallback } from '../bin/electron.js'
import { electronPackage, findElectron } from '../bin/find-electron.js'
import { root, stop } from './run.js'

const stage = join(root, 'dist', 'app')
const readManifest = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'))
const copy = (path) => cpSync(join(root, path), join(stage, path), { recursive: true, dereference: true })

/** npm users need Electron as a dependency, and electron-builder refuses that, so it gets a manifest of its own. */
function layOut() {
  const { name, productName, desktopName, version, description, license, type, main, ...rest } = readManifest('.')
  const { electron: _, ...dependencies } = rest.dependencies
  rmSync(stage, { recursive: true, force: true })
  for (const path of ['out', 'resources', 'LICENSE']) copy(path)
  for (const dependency of Object.keys(dependencies)) {
    // A binary for each platform comes as an optional package, and only this platform's is installed.
    const { optionalDependencies = {} } = readManifest(`node_modules/${dependency}`)
    const folders = [dependency, ...Object.keys(optionalDependencies)].map((module) => `node_modules/${module}`)
    for (const folder of folders) if (existsSync(join(root, folder))) copy(folder)
  }
  // A .deb has to name a home page.
  const homepage = process.env.HOMEPAGE
  const manifest = { name, productName, desktopName, version, description, license, type, main, homepage, dependencies }
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, author: productName }, null, 2))
}

/** Linux packs the Electron that is installed. Elsewhere electron-builder downloads its own. */
function chooseElectron() {
  const wanted = electronPackage().version
  if (process.platform !== 'linux') return { electronVersion: wanted }
  const allowsFallback = process.argv.includes('--allow-fallback')
  const cause = !allowsFallback && isOnFallback() && download()
  const { dist, version, isFallback } = findElectron()
  if (isFallback && !allowsFallback) {
    stop(
      `Only Electron ${version} is here, in place of ${wanted}${cause ? `, whose download failed (${cause})` : ''}.\n` +
        'To package it anyway, run: npm run package -- --allow-fallback',
    )
  }
  if (isFallback) console.error(`This package gets a fallback in place of Electron ${wanted}. Do not publish it.`)
  return { electronDist: dist, electronVersion: version }
}

const config = chooseElectron()
console.error(`Packaging with Electron ${config.electronVersion}…`)
layOut()
await build({ projectDir: root, dir: !process.argv.includes('--installers'), config })
