/** What was stored while OpenCode, Gemini CLI and Copilot were custom agents holds for the built-in ones. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startHostIn } from '../support/host.ts'
import { soon } from '../support/live-sessions.ts'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'

const presets = { opencode: ['acp'], gemini: ['--acp'], copilot: ['--acp'] }

test.each(Object.entries(presets))('%s', async (agent, args) => {
  const model = await startModel()
  const box = createSandbox({ model, agents: false, cached: [agent] })
  onTestFinished(async () => {
    await model.close()
    box.remove()
  })
  // Like `npx`, the command is not the agent's own program.
  const command = { command: 'sh', args: ['-c', 'echo started >> ~/wrapper; exec "$@"', 'sh', agent, ...args] }
  const store = (name, content) => box.write(`rejoin/${name}.json`, JSON.stringify({ version: 1, ...content }))

  // Under another id it is still run as a custom agent.
  store('settings', { customAgents: [{ id: 'custom', name: 'Custom', ...command }] })
  let host = startHostIn(box)
  const earlier = await host.begin('custom')
  const mode = (await host.state(earlier)).options.find(({ category }) => category === 'mode')
  const planning = mode.choices.find(({ value }) => value.endsWith('plan')).value
  await host.send(earlier, 'Before')
  await host.rests(earlier)
  await host.call('host.shutdown')

  // Marks, drafts and links name a session by these two.
  const ref = { ...earlier, agent }
  store('settings', { customAgents: [{ id: agent, name: 'Mine', ...command }] })
  store('trust', { folders: [{ agent, folder: box.project }] })
  store('modes', { sessions: { [`${agent}:${ref.sessionId}`]: planning } })
  box.write('wrapper', '')
  host = startHostIn(box)
  await soon(() => host.listed(agent)).toMatchObject([ref])
  expect(await host.lines(ref)).toContain('message: You said: Before')
  expect(readFileSync(join(box.home, 'wrapper'), 'utf8')).toBe('')

  await host.call('chat.connect', ref)
  expect((await host.state(ref)).options.find(({ category }) => category === 'mode').value).toBe(planning)
  await host.send(ref, 'After')
  await host.rests(ref)
  expect(JSON.stringify(model.requests.at(-1).body)).toContain('You said: Before')
  expect(readFileSync(join(box.home, 'wrapper'), 'utf8')).toContain('started')

  // A session that is opened for the new-session screen and never prompted is not listed either.
  await host.call('chat.disconnect', await host.call('chat.prepare', { agent, cwd: box.project }))
  await host.call('sessions.refresh')
  expect(await host.call('sessions.list')).toMatchObject({ upserts: [ref] })
  expect((await host.call('sessions.list')).hints).toEqual({})
})
