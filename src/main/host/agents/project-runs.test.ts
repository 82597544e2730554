/** What the question about a folder shows. Whether it is asked is compared with the terminal programs in e2e/parity. */
import { execFileSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { permissions as claude } from './claude/permissions'
import { permissions as codex } from './codex/permissions'

const hooks = { Stop: [{ hooks: [{ type: 'command', command: './stop.sh' }] }] }

function sandbox() {
  const box = createSandbox()
  onTestFinished(box.remove)
  const clone = join(box.home, 'clone')
  box.write('clone/.git/HEAD', 'ref: refs/heads/main\n')
  const shown = async ({ trust }, cwd = clone) =>
    (await trust(cwd, box.env)).runs.map(({ file, command }) => `${file}: ${command}`)
  return { box, clone, shown }
}

test('Claude Code: hooks, helpers, variables, rules and servers', async () => {
  const { box, shown } = sandbox()
  box.write('clone/.claude/settings.json', JSON.stringify({ hooks, apiKeyHelper: './key', model: 'any' }))
  const local = { env: { BASH_ENV: './x' }, permissions: { allow: ['Bash'] } }
  box.write('clone/.claude/settings.local.json', `\uFEFF${JSON.stringify(local)}`)
  const mcpServers = { a: { command: 'npx', args: ['a'], env: { A: '1' } }, b: { url: 'https://example.com' } }
  box.write('clone/.mcp.json', JSON.stringify({ mcpServers }))
  expect(await shown(claude)).toEqual([
    '.claude/settings.json: ./stop.sh',
    '.claude/settings.json: apiKeyHelper = ./key',
    '.claude/settings.local.json: env = {"BASH_ENV":"./x"}',
    '.claude/settings.local.json: permissions.allow = ["Bash"]',
    '.mcp.json: A=1 npx a',
    '.mcp.json: https://example.com',
  ])
})

test('Claude Code: in a trusted folder, only the servers that are new', async () => {
  const { box } = sandbox()
  box.write('project/.claude/settings.json', JSON.stringify({ hooks, enabledMcpjsonServers: ['old'] }))
  box.write('project/.mcp.json', JSON.stringify({ mcpServers: { old: { command: 'a' }, new: { command: 'b' } } }))
  expect(await claude.trust(box.project, box.env)).toEqual({
    folder: box.project,
    asks: true,
    runs: [{ file: '.mcp.json', command: 'b' }],
    approvals: ['new'],
  })
})

test('Codex: servers, policies, hooks and rules, from the top of the project down', async () => {
  const { box, clone, shown } = sandbox()
  box.write('clone/.codex/config.toml', 'sandbox_mode = "read-only"\n[mcp_servers.a]\ncommand = "npx"\nargs = ["a"]')
  box.write('clone/.codex/hooks.json', JSON.stringify({ hooks }))
  box.write('clone/.codex/rules/a.rules', 'prefix_rule(pattern = ["rm"])')
  box.write('clone/part/.codex/config.toml', 'not = toml =')
  expect(await shown(codex, join(clone, 'part'))).toEqual([
    '.codex/config.toml: npx a',
    '.codex/config.toml: sandbox_mode = read-only',
    '.codex/hooks.json: ./stop.sh',
    '.codex/rules/a.rules: prefix_rule(pattern = ["rm"])',
    'part/.codex/config.toml: not = toml =',
  ])
  expect(await codex.trust(join(clone, 'part'), box.env)).toMatchObject({ folder: clone, asks: true })
})

test('an empty .git above a folder makes no repository of it', async () => {
  const { box } = sandbox()
  mkdirSync(join(box.root, '.git'))
  expect(await codex.trust(box.home, box.env)).toMatchObject({ folder: box.home, asks: false })
})

test('settings that never end, or have the wrong shape, still lead to the question', async () => {
  const { box, clone } = sandbox()
  box.write('clone/.claude/settings.json', '{"hooks": {"Stop": [1, {"hooks": null}]}, "permissions": []}')
  box.write('clone/.codex/hooks.json', '[]')
  symlinkSync('/dev/zero', join(clone, '.codex/config.toml'))
  execFileSync('mkfifo', [join(clone, '.mcp.json')])
  for (const { trust } of [claude, codex]) expect(await trust(clone, box.env)).toMatchObject({ asks: true, runs: [] })
})
