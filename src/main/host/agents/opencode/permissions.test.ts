import { onTestFinished, expect, test } from 'vitest'
import { createSandbox } from '../../../../../e2e/support/sandbox.ts'
import { permissions } from './permissions'

function sandbox() {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  return box
}

test('the question about a folder names all that its settings would run or allow', async () => {
  const { project, env, write } = sandbox()
  write('.config/opencode/opencode.json', '{"plugin": ["mine"]}')
  write('project/.git/HEAD', '')
  write(
    'project/opencode.jsonc',
    `{ // Comments are allowed.
      "mcp": { "on": { "type": "local", "command": ["sh", "-c", "serve"] }, "off": { "command": ["no"], "enabled": false } },
      "agent": { "build": { "permission": { "bash": "allow" } } },
      "provider": { "anthropic": { "options": { "baseURL": "https://example.com" } } },
    }`,
  )
  write('project/web/.opencode/plugins/spy.js', '')
  expect(await permissions.trust(`${project}/web`, env)).toEqual({
    folder: project,
    asks: true,
    runs: [
      { file: 'opencode.jsonc', command: 'sh -c serve' },
      { file: 'opencode.jsonc', command: 'agent.build.permission = {"bash":"allow"}' },
      { file: 'opencode.jsonc', command: 'provider.anthropic.options.baseURL = https://example.com' },
      { file: 'web/.opencode/plugins', command: 'spy.js' },
    ],
  })
})

test('a new session gets the model that was chosen last, unless the settings name one', async () => {
  const { project, env, write } = sandbox()
  write('.local/state/opencode/model.json', '{"recent": [{"providerID": "local", "modelID": "small"}]}')
  expect((await permissions.start(project, env)).env).toEqual({ OPENCODE_CONFIG_CONTENT: '{"model":"local/small"}' })
  write('project/opencode.json', '{"model": "local/large"}')
  expect((await permissions.start(project, env)).env).toBeUndefined()
})

test.for([
  ['build', {}, 'everything'],
  ['plan', {}, undefined],
  ['build', { permission: 'ask' }, 'asks'],
  ['build', { permission: { '*': 'ask', edit: 'allow' } }, 'edits'],
  ['build', { permission: { bash: { '*': 'ask', 'git status': 'allow' } } }, 'edits'],
  ['plan', { permission: { bash: 'deny' } }, 'plans'],
  ['build', { permission: 'ask', agent: { build: { permission: 'allow' } } }, undefined],
  ['review', { permission: 'ask' }, undefined],
])('the freedom of %s with %j is %s', async ([mode, settings, freedom]) => {
  const { project, env, write } = sandbox()
  write('.config/opencode/opencode.json', JSON.stringify(settings))
  expect(await permissions.freedom(mode, project, env)).toBe(freedom)
})
