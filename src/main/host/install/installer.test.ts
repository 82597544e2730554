import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { startRegistry } from '../../../../e2e/support/registry.ts'
import { installedAdapter } from './installed'
import { Installer } from './installer'

const tested = { name: '@stand-in/adapter', version: '1.2.3' }
const agent = { agent: 'stand-in' }
const soon = { timeout: 20_000 }
let folder, registry, installer, progress
const contents = () => readdirSync(join(folder, 'adapters'))

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'rejoin 数据-'))
  registry = await startRegistry(tested, '// the adapter')
  progress = []
  installer = new Installer({
    folder,
    emit: (_, { bytes }) => progress.push(bytes),
    // No Node and no npm on this PATH.
    environment: Promise.resolve({ HOME: folder, PATH: folder, npm_config_registry: registry.url }),
    packageOf: (id) => (id === agent.agent ? tested : undefined),
  })
})
afterEach(async () => {
  await installer.shutdown()
  registry.close()
  rmSync(folder, { recursive: true })
})

test('can be cancelled and tried again, and clears away what a killed app left', async () => {
  mkdirSync(join(folder, 'adapters/stand-in.partial-earlier'), { recursive: true })
  registry.binary = 'stalled'
  const first = installer.handlers['install.start'](agent)
  expect(installer.handlers['install.start'](agent)).toBe(first)
  await expect.poll(() => registry.stalled > 0 && progress.at(-1) > 0, soon).toBe(true)
  expect(await installedAdapter(folder, agent.agent)).toBeUndefined()
  installer.handlers['install.cancel'](agent)
  expect(await first).toBe(false)
  await expect.poll(() => registry.stalled, soon).toBe(0)
  expect(contents()).toEqual([])

  registry.binary = 'served'
  expect(await installer.handlers['install.start'](agent)).toBe(true)
  expect(readFileSync(await installedAdapter(folder, agent.agent), 'utf8')).toBe('// the adapter')
  expect(contents()).toEqual(['stand-in'])
})

test('fails when the binary does not arrive, and keeps the install that worked', async () => {
  await installer.handlers['install.start'](agent)
  registry.binary = 'missing'
  await expect(installer.handlers['install.start'](agent)).rejects.toMatchObject({
    problem: { key: 'desktop.install.failed', detail: expect.stringMatching(/^agent-.* could not be downloaded/) },
  })
  expect(readdirSync(join(folder, 'adapters/stand-in/node_modules'))).toContain(
    `agent-${process.platform}-${process.arch}`,
  )
  expect(contents()).toEqual(['stand-in'])
})

test('gives the cause when the registry is out of reach', async () => {
  registry.close()
  await expect(installer.handlers['install.start'](agent)).rejects.toThrow(/ECONNREFUSED/)
  expect(contents()).toEqual([])
})

test('installs only the agents that have a tested package', async () => {
  await expect(installer.handlers['install.start']({ agent: '../other' })).rejects.toThrow(
    'desktop.install.unavailable',
  )
})
