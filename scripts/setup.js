/**
 * Takes a fresh clone to the goals that it is given. `build` is a built app, and `run` adds Electron's binary and its
 * system libraries. `tools` is the packages of tools/. `test` is all of these, and the programs that the tests drive.
 * Each step is skipped when it is already done.
 */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { electronPath } from '../bin/electron.js'
import { npm, root, stop } from './run.js'
import { ensureSystemPackages } from './system-packages.js'

const wants = (...goals) => process.argv.slice(2).some((goal) => goal === 'test' || goals.includes(goal))
const readJson = (path) => existsSync(join(root, path)) && JSON.parse(readFileSync(join(root, path), 'utf8'))
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

function isInstalled() {
  const { packages } = readJson('package-lock.json')
  const folders = [packages[''], ...(wants('tools') ? [packages.tools] : [])]
    .flatMap(({ dependencies, devDependencies }) => Object.keys({ ...dependencies, ...devDependencies }))
    .map((name) => `node_modules/${name}`)
  return folders.every((folder) => readJson(`${folder}/package.json`).version === packages[folder].version)
}

function isBuilt() {
  const sources = ['src', 'resources'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
  )
  // The page is the last thing that a build writes.
  const builtAt = changedAt('out/renderer/index.html')
  return [...sources, 'package-lock.json', 'electron.vite.config.ts'].every((path) => changedAt(path) < builtAt)
}

if (!isInstalled()) {
  console.error(wants('tools') ? 'Installing dependencies, with the agents and tools…' : 'Installing dependencies…')
  const scope = wants('tools') ? ['--workspaces', '--include-workspace-root'] : ['--workspaces=false']
  // `npm install --global <git URL>` passes its flags on to this script. The warnings that are left out say that
  // packages want a newer Node than the system's, which is among the dependencies.
  npm(['install', '--no-save', '--include=dev', '--global=false', '--location=project', '--loglevel=error', ...scope])
}
if (wants('build', 'run') && !isBuilt()) npm(['run', 'build'])
try {
  if (wants('run')) ensureSystemPackages(electronPath(), { testing: wants('test') })
} catch (error) {
  stop(error.message)
}
