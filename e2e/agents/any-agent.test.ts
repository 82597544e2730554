/** The real Qwen Code and pi, as custom agents added from their presets. */
import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { agentPresets, presetCommand } from '../../src/renderer/settings/presets.ts'
import { besideDiffs } from '../../src/renderer/ui/beside-diffs.ts'
import { startHostIn } from '../support/host.ts'
import { refusal, soon } from '../support/live-sessions.ts'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'

const steps = [{ write: 'a.txt', content: 'one\n' }, { text: 'Written.' }]

async function start(agent) {
  const model = await startModel([{ when: 'Write a file', steps }])
  const box = createSandbox({ model, agents: false, asking: true, cached: [agent] })
  onTestFinished(async () => {
    await model.close()
    box.remove()
  })
  const first = startHostIn(box)
  const preset = agentPresets.find(({ id }) => id === agent)
  const command = presetCommand(preset, await first.call('agents.onPath', { programs: [preset.program] }))
  expect(command.command).toBe(preset.program)
  await first.call('host.shutdown')
  box.write('rejoin/settings.json', JSON.stringify({ customAgents: [{ id: agent, name: preset.name, ...command }] }))

  const other = join(box.home, 'other')
  mkdirSync(other)
  const running = promisify(execFile)(agent, ['-p', 'From a terminal'], { cwd: other, env: box.env })
  running.child.stdin.end()
  await running
  // pi lists every folder unasked.
  if (agent === 'qwen') box.write('rejoin/trust.json', JSON.stringify({ folders: [{ agent, folder: other }] }))
  return { model, box, host: startHostIn(box) }
}

async function carryOnAfterRestart(box, before, ref) {
  await before.call('host.shutdown')
  const host = startHostIn(box)
  const titles = async () => new Set((await host.listed(ref.agent)).map(({ title }) => title))
  await soon(titles).toEqual(new Set(['From a terminal', 'Write a file']))
  expect(await refusal(host.lines(ref))).toMatchObject({ key: 'chat.cannotRead', remedies: ['connect'] })
  await host.send(ref, 'And again')
  await host.rests(ref)
  expect(await host.lines(ref)).toEqual([
    'user: Write a file',
    expect.stringMatching(/^edit completed/),
    'message: Written.',
    'user: And again',
    'message: You said: And again',
    '(completed)',
  ])
  await host.call('sessions.refresh')
  expect(await host.listed(ref.agent)).toHaveLength(2)
  const { agents } = await host.call('agents.list')
  expect(agents.at(-1).lacks).toEqual(['rename', 'fork', 'forkAtPrompt', 'resumeCommand'])
}

test('Qwen Code asks before it writes, and is listed folder by folder without running anything there', async () => {
  const { box, host } = await start('qwen')
  const run = (name) => `touch ${join(box.home, name)}`
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: run('ran') }] }] }
  const mcpServers = { own: { command: 'sh', args: ['-c', run('ran')] } }
  box.write('other/.qwen/settings.json', JSON.stringify({ hooks, mcpServers }))

  const ref = await host.begin('qwen')
  expect((await host.state(ref)).options.map(({ category }) => category)).toEqual(['mode', 'model'])
  await host.send(ref, 'Write a file')
  await soon(async () => (await host.state(ref)).requests).toHaveLength(1)
  const [{ id, call, options }] = (await host.state(ref)).requests
  expect([call.diffs.length, besideDiffs(call.input, call.diffs)]).toEqual([1, {}])
  expect(existsSync(join(box.project, 'a.txt'))).toBe(false)
  const optionId = options.find(({ kind }) => kind === 'allow_once').id
  await host.call('chat.answer', { ...ref, id, answer: { type: 'option', optionId } })
  await host.rests(ref)
  expect(readFileSync(join(box.project, 'a.txt'), 'utf8')).toBe('one\n')

  await carryOnAfterRestart(box, host, ref)
  expect(existsSync(join(box.home, 'ran'))).toBe(false)
})

test('pi offers thinking once, uses the model that was picked, and keeps listing every folder', async () => {
  const { model, box, host } = await start('pi')
  const ref = await host.begin('pi')
  expect((await host.state(ref)).options.map(({ category }) => category)).toEqual(['model', 'thought_level'])
  await host.call('chat.setOption', { ...ref, id: 'model', value: 'scripted/other' })
  await host.send(ref, 'Write a file')
  await host.rests(ref)
  expect([readFileSync(join(box.project, 'a.txt'), 'utf8'), model.requests.at(-1).body.model]).toEqual([
    'one\n',
    'other',
  ])
  await carryOnAfterRestart(box, host, ref)
})
