import { expect, test } from 'vitest'
import { line, startLiveSessions } from '../../../../../e2e/support/live-sessions'
import { foldRows } from '../../../../shared/fold'

test('a call that Codex was stopped in while it asked is not read back as rejected', async () => {
  const rig = await startLiveSessions({
    scenes: [
      { when: 'Run', steps: [{ shell: 'touch x', approval: true }] },
      { when: 'Write', steps: [{ write: 'y', content: 'y\n' }] },
    ],
  })
  const chat = await rig.prepare('codex')
  for (const text of ['Run', 'Write']) {
    await chat.send(text)
    await chat.request()
    await chat.call('chat.stop')
    await chat.finish()
  }
  await chat.call('chat.disconnect')
  const calls = foldRows((await rig.liveSessions.page(chat.ref)).items).filter(({ type }) => type === 'tool_call')
  expect(calls.map(line)).toEqual(['execute cancelled: touch x', 'edit cancelled: y'])
})
