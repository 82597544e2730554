/** The reader on logs that Claude Code writes through its adapter, judged by git and by the model's requests. */
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claude as agent } from '.'
import { gate, startModel } from '../../../../../e2e/support/model'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { storeOf } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { Adapter } from '../../acp/adapter'
import { Traffic } from '../../acp/traffic'
import { Transcriber } from '../../acp/transcriber'

async function attach(scenes, files = {}) {
  const model = await startModel(scenes)
  const box = createSandbox({ model })
  for (const [name, content] of Object.entries<string>(files)) box.write(`project/${name}`, content)
  const launch = { command: join(box.bin, agent.program), args: [], env: box.env }
  const adapter = new Adapter({ agent, launch, traffic: new Traffic(), interactive: true })
  onTestFinished(async () => {
    await adapter.stop()
    await model.close()
    box.remove()
  })
  await adapter.ready
  const { sessionId } = await adapter.ask((peer) => peer.request('session/new', { cwd: box.project, mcpServers: [] }))
  const request = (method, params = {}) => adapter.ask((peer) => peer.request(method, { sessionId, ...params }))
  const transcriber = new Transcriber(agent)
  const items = []
  await adapter.listen(sessionId, {
    update: (notification) => items.push(...transcriber.update(notification)),
    requests: {
      permission: async ({ options }) => ({
        outcome: { outcome: 'selected', optionId: options.find(({ kind }) => kind === 'allow_once').optionId },
      }),
      question: async () => ({ action: 'decline' }),
    },
  })
  await request('session/set_mode', { modeId: 'default' })
  return {
    box,
    model,
    sessionId,
    request,
    say: (text) => request('session/prompt', { prompt: [{ type: 'text', text }] }),
    live: () => foldRows(items),
    async logged() {
      await adapter.stop()
      return (await storeOf('claude', box.home).read(sessionId)).rows
    },
  }
}

test('a prompt sent in mid-turn is a prompt, where the model got it, with its file’s real name', async () => {
  const hold = gate()
  const { box, say, request, live, logged } = await attach([
    { when: 'Build', steps: [{ text: ['Building ', hold.opened, 'now.'], shell: 'echo built' }] },
  ])
  const turn = say('Build')
  await vi.waitUntil(() => live().some(({ type }) => type === 'message'), { timeout: 60_000 })
  const file = { name: '计划 1%.txt', uri: pathToFileURL(join(box.project, '计划 1%.txt')).href }
  const words = { type: 'text', text: 'And the docs' }
  await request('_session/steering', { prompt: [words, { type: 'resource_link', ...file }] })
  hold.open()
  await turn
  const rows = (await logged()).filter(({ type }) => type !== 'injected')
  expect(rows.map(({ type }) => type)).toEqual(['user', 'message', 'tool_call', 'user', 'message'])
  expect(rows[3]).toMatchObject({ blocks: [words, { type: 'file', ...file }] })
})
