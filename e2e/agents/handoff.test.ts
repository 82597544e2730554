/** Continuing in, and from, the agents that `npm run agents` installs. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { foldRows } from '../../src/shared/fold.ts'
import { localRef } from '../../src/shared/session.ts'
import { sessionBlock } from '../../src/shared/session-mention.ts'
import { startHandoff } from '../support/handoff.ts'
import { soon } from '../support/live-sessions.ts'
import { writers } from '../support/writers/index.ts'

test.for(['opencode', 'gemini', 'copilot'])('%s takes over a session that asks, and hands it on', async (agent) => {
  const scenes = [{ when: 'Carry on', steps: [{ shell: 'touch made' }, { text: 'The tax is next.' }] }]
  const app = await startHandoff({ scenes, cached: [agent] })
  const turns = [{ prompt: 'Move the cart to cents', steps: [{ say: 'The totals are done.' }] }]
  const original = localRef('claude', writers.claude(app.box.home, { cwd: app.box.project, turns }).sessionId)
  const mention = sessionBlock(original, 'The cart')
  const brief = await app.briefOf(original)

  const next = await app.prepare(agent)
  expect(await app.hold(next, original)).toMatchObject({ mayBeLooser: false })
  await next.call('chat.send', {
    blocks: [
      { type: 'text', text: 'Carry on' },
      { ...mention, brief },
    ],
  })
  await next.request()
  expect(existsSync(join(app.box.project, 'made'))).toBe(false)
  await next.answer('allow_once')
  await next.finish()
  const request = JSON.stringify(app.model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)
  expect(request).toContain(JSON.stringify(brief).slice(1, -1))
  await soon(() => next.state().messages).toEqual([])
  expect(next.lines().filter((line) => line.startsWith('user: '))).toEqual(['user: Carry on'])

  await next.call('chat.disconnect')
  const prompts = foldRows((await app.library.page(next.ref)).items).filter(({ type }) => type === 'user')
  expect(prompts.map(({ blocks }) => blocks)).toEqual([[{ type: 'text', text: 'Carry on' }, mention]])
  expect((await app.library.find(next.ref.sessionId, agent)).title).toBe('Carry on')
  expect(await app.briefOf(next.ref)).toMatch(/User: Carry on \[the session .+\n.+touch made\nAgent: The tax is next/)
})
