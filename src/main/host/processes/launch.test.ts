import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { settings } from '../../../shared/settings'
import { resolveCommand } from '../../commands'
import { findLaunch } from './launch'
import { shellCommand } from './shell-command'

function sandbox() {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const program = (path) => {
    const file = box.write(path, '')
    chmodSync(file, 0o755)
    return file
  }
  return { ...box, program }
}

test('the command in Settings wins over PATH, which wins over an installed adapter', async () => {
  const box = sandbox()
  const agent = { id: 'claude', name: 'Agent', program: 'adapter', package: {} }
  const find = (commands, installed) =>
    findLaunch(agent, {
      settings: () => settings.parse({ commands }),
      environment: async () => ({ HOME: '/u', PATH: `.:${join(box.home, 'my 工具')}`, ELECTRON_RUN_AS_NODE: '1' }),
      installedAdapter: async () => installed,
    })
  await expect(find({})).rejects.toMatchObject({ problem: { key: 'chat.missing', remedies: ['install', 'settings'] } })
  expect(await find({}, '/entry.js')).toMatchObject({ source: 'installed', launch: { script: '/entry.js' } })
  const command = box.program('my 工具/adapter')
  const { source, launch } = await find({}, '/entry.js')
  expect([source, launch.command, launch.env.ELECTRON_RUN_AS_NODE]).toEqual(['path', command, undefined])
  expect(await find({ claude: { command: '~/mine', args: ['~/a', 'b~/'], env: { A: 'b' } } })).toMatchObject({
    source: 'settings',
    launch: { command: '/u/mine', args: ['/u/a', 'b~/'], env: { A: 'b' } },
  })
})

test("on Windows, npm's .cmd shim is found, and not the shell script beside it", async () => {
  const box = sandbox()
  const [, shim] = ['npm/adapter', 'npm/adapter.cmd'].map(box.program)
  const env = { Path: `"${join(box.home, 'npm')}"`, PathExt: '.EXE;.CMD' }
  for (const name of ['adapter', 'adapter.cmd']) expect(await resolveCommand(name, env, 'win32')).toBe(shim)
})

test("a command in Settings is never looked for in a session's folder", async () => {
  const box = sandbox()
  const npx = box.program('tools/npx')
  const find = (command, env = {}) =>
    findLaunch(
      { id: 'mine', name: 'Mine', program: command },
      {
        settings: () => settings.parse({ customAgents: [{ id: 'mine', name: 'Mine', command, args: [], env }] }),
        environment: async () => ({ HOME: box.home, PATH: ':.:tools' }),
      },
    )
  await expect(find('npx')).rejects.toMatchObject({ problem: { key: 'chat.missing', values: { program: 'npx' } } })
  expect((await find('npx', { PATH: join(box.home, 'tools') })).launch.command).toBe(npx)
  expect((await find('./tools/npx')).launch.command).toBe(npx)
})

test('a command to paste means the same to the shell, whatever it holds', () => {
  const box = sandbox()
  const odd = `it's "a" $(echo x) \`y\` \\ ; * ~ !1 文\nz`
  const folder = join(box.home, odd)
  mkdirSync(folder)
  const command = shellCommand(['node', '-p', 'JSON.stringify([process.cwd(), process.argv[1]])', odd], folder, 'linux')
  expect(JSON.parse(execFileSync('/bin/sh', ['-c', command], { env: box.env, encoding: 'utf8' }))).toEqual([
    folder,
    odd,
  ])
  expect(shellCommand(['agent', '$id'], 'C:\\it’s [a]', 'win32')).toBe(
    "Set-Location -LiteralPath 'C:\\it’’s [a]'; if ($?) { & 'agent' '$id' }",
  )
})
