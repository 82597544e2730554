/** What does not fit a row of the table. */
import { appendFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { createLiveSessions } from '../../src/main/host/live/create.ts'
import { localRef } from '../../src/shared/session.ts'
import { refusal, soon, startLiveSessions } from '../support/live-sessions.ts'
import { startTerminal } from '../support/terminal.ts'
import { homeIn } from './home.ts'
import { makeHistory } from './in-terminal.ts'
import { claude } from './programs/claude.ts'

vi.setConfig({ testTimeout: 120_000 })

test.for(['claude', 'codex'])('%s: asking about a session runs nothing of its untrusted folder', async (agent) => {
  const rig = await startLiveSessions()
  const home = homeIn(rig.box)
  home.repository('project')
  const chat = await rig.prepare(agent)
  await chat.turn('Hello')
  await chat.turn('Once more')
  await chat.call('chat.disconnect')
  home.forgetTrust()
  home.commands('project')
  // An adapter that is only asked a question works in the home folder.
  for (const folder of ['project', '']) home.mcpJson(folder)
  appendFileSync(home.path('project/.git/config'), `[core]\nfsmonitor = touch ${rig.box.root}/ran/git\n`)

  expect(await rig.liveSessions.list(agent)).toMatchObject([chat.ref])
  expect(JSON.stringify(await rig.liveSessions.read(chat.ref))).toContain('You said: Hello')
  await chat.call('chat.rename', { title: 'Renamed' })
  expect(await rig.call('agents.status', { agent })).toMatchObject({ login: 'signed-in' })
  if (agent === 'codex') await rig.call('agents.signIn', { agent, method: 'api-key', key: 'a-made-up-key' })
  const before = { id: '', text: 'Once more', repeats: 0 }
  expect(await refusal(chat.call('chat.fork', { before }))).toMatchObject({ key: 'trust.needed' })
  expect(await refusal(chat.call('chat.connect'))).toMatchObject({ key: 'trust.needed' })
  await rig.liveSessions.shutdown()
  expect(home.ran()).toEqual([])
})

test('bypass that was chosen in Rejoin lasts until Rejoin quits', async () => {
  const rig = await startLiveSessions()
  homeIn(rig.box).withoutRoot()
  const chat = await rig.prepare('claude')
  await chat.call('chat.setOption', { id: 'mode', value: 'bypassPermissions' })
  await chat.turn('Hello')
  await chat.call('chat.disconnect')
  await chat.call('chat.connect')
  expect(chat.option('mode').value).toBe('bypassPermissions')
  await chat.call('chat.disconnect')
  const setup = await createLiveSessions(rig.host).setup(chat.ref)
  expect([setup.mode, setup.lapsedMode]).toEqual([undefined, 'bypassPermissions'])
})

test('the mode that a terminal was left in does not outlast a later prompt from Rejoin', async () => {
  const rig = await startLiveSessions()
  const history = { args: ['--permission-mode', 'acceptEdits'] }
  const id = await makeHistory(claude, { history }, homeIn(rig.box), rig.box.project)
  const chat = rig.session(localRef('claude', id))
  await chat.call('chat.connect')
  for (const mode of ['default', 'auto']) {
    await chat.call('chat.setOption', { id: 'mode', value: mode })
    await chat.turn('Again')
    await chat.call('chat.disconnect')
    await soon(() => rig.library.setup(chat.ref)).toMatchObject({ mode })
  }
})

test('a change to a model without auto mode asks before edits, as in a terminal', async () => {
  const rig = await startLiveSessions({ asking: false })
  const terminal = await startTerminal(rig.box, ['claude'])
  try {
    await terminal.shows('auto mode on')
    await terminal.send('/model claude-haiku-4-5')
    await terminal.shows('manual mode on')
  } finally {
    await terminal.close()
  }
  const home = homeIn(rig.box)
  const model = 'claude-haiku-4-5'
  const byOption = (chat) => chat.call('chat.setOption', { id: 'model', value: model })
  for (const change of [byOption, (chat) => chat.turn(`/model ${model}`)]) {
    home.json('.claude/settings.json', { model: 'opus', availableModels: ['opus', model] })
    const chat = await rig.prepare('claude')
    expect(chat.option('mode').value).toBe('auto')
    await change(chat)
    await chat.turn('Hello')
    expect([chat.option('model').value, chat.option('mode').value]).toEqual([model, 'default'])
  }
})

test('a custom agent that runs Codex’s adapter starts as Codex does, and asks the user', async () => {
  const customAgents = [{ id: 'work', name: 'Work', command: 'env', args: ['codex-acp'] }]
  const rig = await startLiveSessions({ asking: false, settings: { customAgents } })
  expect((await rig.prepare('work')).option('mode').value).toBe('workspace-write')
  homeIn(rig.box).toml('.codex/config.toml', { sandbox_mode: 'read-only' })
  expect((await rig.prepare('work')).option('mode').value).toBe('read-only')
})
