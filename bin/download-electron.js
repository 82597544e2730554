/** A program that downloads the Electron that the package names. Nothing is changed until the download is whole. */
import { existsSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { electronPackage, findElectron } from './find-electron.js'

const { folder, version, fallback } = electronPackage()
const require = createRequire(join(folder, 'package.json'))
const current = findElectron()

// The installer would unpack over a fallback in its own folder, which may be running. It finds the file in its cache.
if (current?.isFallback && current.dist === join(folder, 'dist')) {
  const cacheRoot = process.env.electron_config_cache
  await require('@electron/get')
    .downloadArtifact({ version, artifactName: 'electron', cacheRoot, checksums: require('./checksums.json') })
    .catch((error) => {
      console.error(String(error))
      process.exit(1)
    })
  if (existsSync(fallback)) rmSync(current.dist, { recursive: true })
  else renameSync(current.dist, fallback)
  rmSync(join(folder, 'path.txt'))
}
require('./install.js')
