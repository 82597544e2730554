import { randomUUID } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { copilot } from '../../src/main/host/agents/copilot/index.ts'
import { modes } from '../../src/main/host/agents/copilot/modes.ts'
import { soon } from '../support/live-sessions.ts'
import { jsonLines } from '../support/stores.ts'
import { rigOf, shown, testLoggedAgent } from './logged-agent.ts'

testLoggedAgent('copilot', {
  instructionFile: 'AGENTS.md',
  resume: copilot.resumeCommand,
  permission: 'Do you want to run',
})

test('puts a subagent’s words under its call, and shows a compaction', async () => {
  const rig = await rigOf('copilot', [
    { when: 'Delegate', steps: [{ subagent: 'Count the lines', title: 'Count' }, { text: 'It says three.' }] },
    { when: 'Count the lines', steps: [{ text: 'Counting.', read: 'a.txt' }, { text: 'Three.' }] },
  ])
  rig.box.write('project/a.txt', '1\n2\n3\n')
  const chat = await rig.prepare('copilot')
  await chat.turn('Delegate')
  expect(shown(chat.rows()).map(({ line }) => line)).toEqual([
    'user: Delegate',
    'subagent completed: Count',
    '  message: Counting.',
    '  read completed: a.txt',
    '  message: Three.',
    'message: It says three.',
  ])
  expect(shown(chat.rows())).toEqual(shown(await rig.stored(chat.ref)))

  await chat.turn('/compact')
  await soon(() => chat.lines()).toContain('compaction: completed')
  expect(chat.returned()).toEqual([])
})

test('starts in the mode of the settings, and does not take autopilot for leave to do everything', async () => {
  const rig = await rigOf('copilot')
  rig.box.write('.copilot/settings.json', JSON.stringify({ defaultMode: 'plan' }))
  expect((await rig.prepare('copilot')).option('mode').value).toBe(modes.plan)

  rig.box.write('.copilot/settings.json', '{}')
  const chat = await rig.prepare('copilot')
  await chat.turn('Hello')
  await chat.call('chat.disconnect')
  // As a terminal logs it when the user goes on with limited permissions.
  const data = { previousMode: 'interactive', newMode: 'autopilot' }
  const changed = { type: 'session.mode_changed', data, id: randomUUID(), timestamp: new Date(), parentId: null }
  appendFileSync(join(rig.box.home, '.copilot/session-state', chat.ref.sessionId, 'events.jsonl'), jsonLines([changed]))
  await chat.call('chat.connect')
  const allowAll = chat.state().options.find(({ id }) => id === 'allow_all').value
  expect([chat.option('mode').value, allowAll, chat.state().note.key]).toEqual([
    modes.interactive,
    'off',
    'copilot.autopilotLapsed',
  ])
})
