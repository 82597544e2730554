import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listAgents } from '../host/agents'
import { readSettings } from './settings-file'
import { UserData } from './user-data'

function folderWith(text) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'settings.json'), text)
  return { folder, text: () => readFileSync(join(folder, 'settings.json'), 'utf8') }
}

const commands = {
  gemini: { command: 'npx', args: ['@google/gemini-cli', '--acp'], env: { GEMINI_CLI_HOME: '~/work' } },
  copilot: { command: 'npx', args: ['@github/copilot', '--acp'], env: {} },
  opencode: { command: 'opencode', args: ['acp'], env: {} },
}
const pi = { id: 'pi', name: 'pi', command: 'npx', args: ['pi-acp'], env: {} }
const custom = (id) => ({ id, name: id, ...commands[id] })

test('custom agents that are now built in keep their commands, and the file follows with the next save', async () => {
  const codex = { command: 'mine', args: [], env: {} }
  const customAgents = [custom('gemini'), pi, custom('copilot'), custom('opencode')]
  const written = `// Mine\n${JSON.stringify({ version: 1, commands: { codex }, customAgents }, null, 2)}\n`
  const { folder, text } = folderWith(written)
  const expected = { commands: { codex, ...commands }, customAgents: [pi] }
  const problems = []
  const { settings } = new UserData(folder, (problem) => problems.push(problem))
  expect([settings.value, readSettings(folder).value]).toMatchObject([expected, expected])
  expect(listAgents(settings.value).filter((agent) => agent.custom)).toMatchObject([{ id: 'pi' }])
  await settings.reload()
  expect(text()).toBe(written)

  const { gemini: _, ...others } = settings.value.commands
  await settings.set({ ...settings.value, commands: others })
  expect(JSON.parse(text().replace('// Mine', ''))).toEqual({ version: 1, commands: others, customAgents: [pi] })
  expect([text().split('\n')[0], readSettings(folder).value, problems]).toEqual(['// Mine', settings.value, []])
})

test('one that would replace another command is reported, and costs nothing else', () => {
  const { folder } = folderWith(JSON.stringify({ customAgents: [custom('gemini'), { ...pi, id: 'gemini' }, 7, pi] }))
  const { value, problem } = readSettings(folder)
  expect([value.commands, value.customAgents]).toEqual([{ gemini: commands.gemini }, [pi]])
  expect(problem.detail).toContain('Another agent has this id')
})
