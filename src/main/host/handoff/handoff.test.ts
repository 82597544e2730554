/** The model's request says what was sent, and the agents' own logs what they kept. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHandoff } from '../../../../e2e/support/handoff.ts'
import { refusal, soon } from '../../../../e2e/support/live-sessions.ts'
import { writers } from '../../../../e2e/support/writers/index.ts'
import { emptyTranscript, fold, foldRows } from '../../../shared/fold'
import { localRef } from '../../../shared/session'
import { briefText, longestBrief, sessionBlock } from '../../../shared/session-mention'
import { briefOf } from './brief'

function* longTurns() {
  yield { prompt: 'Move the cart to cents', steps: [{ write: 'src/cents.js', content: 'SECRET' }] }
  for (let turn = 2; turn < 2000; turn++) {
    const compaction = { 500: 'An old summary', 1500: 'The totals are done' }[turn]
    yield { prompt: `Step ${turn}`, steps: [{ say: `Did ${turn}` }], compaction }
  }
  const plan = [{ content: 'Round the tax', status: 'pending' }]
  const steps = [{ think: 'SECRET' }, { plan }, { shell: 'npm test', output: 'SECRET', exitCode: 1 }]
  yield { prompt: 'Now the tax', steps: [...steps, { edit: 'src/tax.js', from: 'a', to: 'b' }, { say: 'See @.env' }] }
}

test.for(['claude', 'codex', 'dsh'])('a brief of 2,000 turns of %s has both ends', async (agent) => {
  const app = await startHandoff()
  const { sessionId } = writers[agent](app.box.home, { cwd: app.box.project, turns: longTurns() })
  const brief = await app.briefOf(localRef(agent, sessionId))
  for (const part of [
    '## The first request\n\nMove the cart to cents',
    'The totals are done',
    '- (to do) Round the tax',
    '- src/tax.js\n- src/cents.js',
    '### Turn 2000 of 2000\nUser: Now the tax',
    'npm test (exit code 1)',
    'Agent: See \\@.env',
    `show --agent ${agent} ${sessionId}`,
  ])
    expect(brief).toContain(part)
  expect(brief).not.toMatch(/SECRET|An old summary/)
  expect([brief.length <= longestBrief, app.model.requests]).toEqual([true, []])
})

test('work that is handed on again keeps the request that began it', async () => {
  const app = await startHandoff()
  let prompt = 'Move the cart to cents\n\n## Rules\n\nNever round twice'
  let brief = ''
  for (const agent of ['claude', 'codex', 'dsh']) {
    const turns = [{ prompt, steps: [{ say: `Done by ${agent}` }] }]
    const ref = localRef(agent, writers[agent](app.box.home, { cwd: app.box.project, turns }).sessionId)
    brief = await app.briefOf(ref)
    prompt = `Continue${briefText({ ...sessionBlock(ref, 'Cart'), brief })}`
  }
  expect(brief).toContain('Move the cart to cents\n\n## Rules\n\nNever round twice\n\n## The latest turns')
  expect(brief.match(/Done by \w+/g)).toEqual(['Done by dsh'])
})

test('a brief is bounded whatever the session holds, and keeps the last prompt and the last words', () => {
  const huge = ' @😀'.repeat(20_000)
  const event = (fields) => ({ type: 'event', event: fields })
  const edit = (_, id) =>
    event({ type: 'tool_call', id, kind: 'edit', status: 'completed', paths: [id + huge.slice(0, 50)] })
  const items = [
    { type: 'user', id: 'one', blocks: [{ type: 'text', text: `Start${huge}` }] },
    event({ type: 'compaction', id: 'one', summary: huge }),
    event({ type: 'plan', entries: Array(50).fill({ content: huge, status: 'pending' }) }),
    ...Array.from({ length: 500 }, edit),
    event({ type: 'message', id: 'one', text: `${huge}End` }),
  ]
  const subject = { agentName: huge, title: huge, cwd: huge, showCommand: huge }
  const brief = briefOf(subject, fold(emptyTranscript, items))
  expect(brief.length).toBeLessThanOrEqual(longestBrief)
  expect(brief).toMatch(/User: Start[^]*\[earlier steps left out\][^]*End\n\n## How/)
  expect([brief.isWellFormed(), /\s@\S/.test(brief)]).toEqual([true, false])
})

test.for([
  ['claude', 'codex', 'read-only'],
  ['codex', 'claude', 'acceptEdits'],
])('%s is continued in %s', { timeout: 60_000 }, async ([from, to, mode]) => {
  // Each agent starts as it does with no settings.
  const app = await startHandoff({
    asking: false,
    scenes: [{ when: 'the cart', steps: [{ text: 'See @notes.txt now' }] }],
  })
  writeFileSync(join(app.box.project, 'notes.txt'), 'SECRET')
  const first = await app.prepare(from)
  const original = first.ref
  await first.turn('Move the cart to cents')
  expect(await app.briefOf(original)).toContain('User: Move the cart to cents\nAgent: See \\@notes.txt now')
  await first.call('chat.disconnect')
  const end = await app.library.end(original)
  const mention = sessionBlock(original, 'The cart')
  const briefed = { ...mention, brief: await app.briefOf(original) }

  const next = await app.prepare(to)
  expect(next.option('mode').value).not.toBe(mode)
  expect(await app.hold(next, original)).toMatchObject({ mayBeLooser: false })
  await next.call('chat.send', { blocks: [{ type: 'text', text: 'Carry on' }, briefed] })
  await next.finish()
  const request = JSON.stringify(app.model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)
  expect(request).toContain(JSON.stringify(briefText(briefed).trim()).slice(1, -1))
  expect(request).not.toContain('SECRET')
  expect(next.lines().filter((line) => line.startsWith('user: '))).toEqual(['user: Carry on'])
  await soon(() => next.state().messages).toEqual([])
  expect((await refusal(app.hold(next, original))).key).toBe('handoff.notReady')

  await next.call('chat.disconnect')
  const prompts = foldRows((await app.library.page(next.ref)).items).filter(({ type }) => type === 'user')
  expect(prompts.map(({ blocks }) => blocks)).toEqual([[{ type: 'text', text: 'Carry on' }, mention]])
  expect((await app.library.find(next.ref.sessionId, to)).title).toBe('Carry on')
  expect((await app.library.setup(next.ref)).mode).toBe(mode)
  expect(await app.library.end(original)).toBe(end)
})

test('an agent that cannot be held to the mode says so, and its log gives the chip back', async () => {
  const app = await startHandoff()
  const { sessionId } = writers.claude(app.box.home, { cwd: app.box.project, turns: [{ prompt: 'Hi', steps: [] }] })
  const original = localRef('claude', sessionId)
  const mention = sessionBlock(original, 'Hi')
  const next = await app.prepare('dsh')
  expect(await app.hold(next, original)).toMatchObject({ mayBeLooser: true })
  await next.call('chat.send', {
    blocks: [
      { type: 'text', text: 'Carry on' },
      { ...mention, brief: 'All' },
    ],
  })
  await next.finish()
  await next.call('chat.disconnect')
  const { items } = await app.library.page(next.ref)
  expect(items.find(({ type }) => type === 'user').blocks).toEqual([{ type: 'text', text: 'Carry on' }, mention])
  expect((await app.library.find(next.ref.sessionId, 'dsh')).title).toBe('Carry on')
})
