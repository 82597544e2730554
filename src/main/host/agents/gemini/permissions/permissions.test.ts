import { mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { scratchStore } from '../../../../../../e2e/support/stores'
import { adapter } from '../adapter'
import { start } from './start'
import { trust } from './trust'

function arrange(files: Record<string, object | string> = {}) {
  const { put, home } = scratchStore('gemini')
  const cwd = join(realpathSync(home), 'code/app')
  mkdirSync(cwd, { recursive: true })
  for (const [name, content] of Object.entries(files))
    put(name, typeof content === 'string' ? content : JSON.stringify(content))
  return { put, cwd, env: { HOME: home, GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, 'system.json') } }
}

const hooks = (matcher) => ({ hooks: { BeforeTool: [{ matcher, hooks: [{ name: 'guard', command: './guard' }] }] } })

test('goes by the longest rule that covers a folder, and shows what the folder would run', async () => {
  const { put, cwd, env } = arrange({
    '../code/app/.gemini/settings.json': { ...hooks('*'), mcpServers: { a: { command: 'srv' } } },
  })
  expect(await trust(cwd, env)).toMatchObject({ asks: true, runs: [{ command: './guard' }, { command: 'srv' }] })
  put('trustedFolders.json', JSON.stringify({ [join(cwd, '../other')]: 'TRUST_PARENT' }))
  expect(await trust(cwd, env)).toMatchObject({ asks: false, distrusted: false })
  put('trustedFolders.json', JSON.stringify({ [join(cwd, '..')]: 'TRUST_FOLDER', [cwd]: 'DO_NOT_TRUST' }))
  expect(await trust(cwd, env)).toMatchObject({ asks: false, distrusted: true })
  expect(await start(cwd, env)).toMatchObject({
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'false' },
    withheld: ['autoEdit', 'yolo'],
  })
})

test.for([
  ['run_shell_command', { 'settings.json': hooks('run_shell_command') }, ['run_shell_command'], []],
  ['two edits', { 'settings.json': hooks('write_file|replace') }, ['write_file', 'replace'], ['autoEdit']],
  ['a server', { 'extensions/x/hooks/hooks.json': hooks('mcp_db_.*') }, ['mcp_*'], []],
  [
    'nothing, being disabled',
    { 'settings.json': { ...hooks('*'), hooksConfig: { disabled: ['guard'] } } },
    undefined,
    [],
  ],
] as const)('has Gemini CLI ask in place of a hook for %s', async ([, files, asked, withheld]) => {
  const { cwd, env } = arrange(files)
  const started = await start(cwd, env)
  const launch = await adapter.prepare({ command: 'gemini', args: [], env: { ...env, ...started.env } })
  const policies = launch.args.map((arg) => parse(readFileSync(arg.replace('--admin-policy=', ''), 'utf8')))
  expect([policies[0]?.rule[0].toolName, started.withheld]).toEqual([asked, withheld])
  expect(launch.env).toEqual({ ...env, GEMINI_CLI_TRUST_WORKSPACE: 'true' })
})
