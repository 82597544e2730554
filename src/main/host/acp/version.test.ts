import { realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { refusal, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { builtInAgents } from '../agents'

/** Puts an adapter on PATH that calls itself an old release, and that would fail any other request. */
async function withOldAdapter(id) {
  const { program, package: tested } = builtInAgents.find((agent) => agent.id === id)
  const rig = await startLiveSessions()
  const command = join(rig.box.bin, program)
  const current = tested && realpathSync(command)
  const result = { protocolVersion: 1, agentInfo: { name: tested?.name ?? id, version: '0.9.1' } }
  rmSync(command, { force: true })
  const script = `#!/usr/bin/env node
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: ${JSON.stringify(result)} }))
})`
  writeFileSync(command, script, { mode: 0o755 })
  return { rig, command, current, tested }
}

test.for([
  ['claude', 'path'],
  ['codex', 'path'],
  ['codex', 'settings'],
])('an old %s adapter from %s opens no session, and gives way to Rejoin’s copy', async ([agent, source]) => {
  const { rig, command, current, tested } = await withOldAdapter(agent)
  if (source === 'settings') rig.settings.commands[agent] = { command, args: [], env: {} }
  const problem = {
    key: 'permissions.adapterTooOld',
    values: { version: '0.9.1', oldest: tested.version },
    remedies: ['install', 'settings'],
  }
  expect(await refusal(rig.prepare(agent))).toMatchObject(problem)
  expect(await rig.call('agents.status', { agent })).toMatchObject({ source, problem })
  expect(JSON.stringify(await rig.call('agents.traffic'))).not.toContain('session/new')

  rig.host.installedAdapter = async () => current
  expect(await (await rig.prepare(agent)).turn('Hello')).toContain('message: You said: Hello')
  expect(await rig.call('agents.status', { agent })).toMatchObject({ source: 'installed', version: tested.version })
})

test('a copy that an earlier Rejoin installed is held to the same version', async () => {
  const { rig, command } = await withOldAdapter('claude')
  rig.host.installedAdapter = async () => command
  expect(await refusal(rig.prepare('claude'))).toMatchObject({ key: 'permissions.adapterTooOld' })
})

test('a Copilot that would ignore managed settings opens no session', async () => {
  const { rig } = await withOldAdapter('copilot')
  await rig.host.trusted.set([{ agent: 'copilot', folder: rig.box.project }])
  expect(await refusal(rig.prepare('copilot'))).toMatchObject({ values: { oldest: '1.0.88' }, remedies: ['settings'] })
})

test('a custom agent that runs an old adapter of a built-in one opens no session', async () => {
  const { rig, command } = await withOldAdapter('codex')
  rig.settings.customAgents.push({ id: 'work', name: 'Work', command, args: [], env: {} })
  expect(await refusal(rig.prepare('work'))).toMatchObject({ key: 'permissions.adapterTooOld', remedies: ['settings'] })
})
