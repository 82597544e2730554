/** A connected session of the real Codex, whose rows come from both its adapter and its log. */
import { expect, test } from 'vitest'
import { soon, startLiveSessions } from '../../../../../e2e/support/live-sessions'
import { storeOf } from '../../../../../e2e/support/stores'
import { lineDiff } from '../../../../shared/diff-lines'

const calls = (rows) =>
  rows.flatMap(({ type, kind, status, command, paths }) =>
    type === 'tool_call' ? { kind, status, command, paths } : [],
  )

test.each([
  ['a read', { read: 'a.txt' }],
  ['a patch that does not fit', { edit: 'a.txt', from: 'absent', to: 'new' }],
])('%s is the same attached as from the log', async (_, step) => {
  const rig = await startLiveSessions({ scenes: [{ when: 'Go', steps: [step] }] })
  rig.box.write('project/a.txt', 'old\n')
  const chat = await rig.prepare('codex')
  await chat.turn('Go')
  const logged = async () => calls((await storeOf('codex', rig.box.home).read(chat.ref.sessionId)).rows)
  await soon(logged).toHaveLength(1)
  await soon(() => calls(chat.rows())).toEqual(await logged())
})

test('a file that is added over another, with approval, is compared with it', async () => {
  const steps = [{ write: 'a.txt', content: 'new' }, { read: 'a.txt' }]
  const rig = await startLiveSessions({ scenes: [{ when: 'Go', steps }] })
  rig.box.write('project/a.txt', 'old\n')
  const chat = await rig.prepare('codex')
  await chat.send('Go')
  await chat.answer('allow_once')
  await chat.finish()
  // Only the log has a read's command, so it has been read past the write.
  await soon(() => chat.rows().some(({ command }) => command)).toBe(true)
  expect(chat.rows().find(({ diffs }) => diffs).diffs).toMatchObject([{ oldText: 'old\n', newText: 'new\n' }])
})

test('a last line that gains its newline is a changed line, as it is to git', async () => {
  const shell = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: a.txt\n@@\n b\n+c\n*** End Patch\nEND"
  const rig = await startLiveSessions({ scenes: [{ when: 'Go', steps: [{ shell }] }] })
  rig.box.write('project/a.txt', 'a\nb')
  const chat = await rig.prepare('codex')
  await chat.send('Go')
  await chat.answer('allow_once')
  await soon(() => chat.rows().flatMap(({ diffs = [] }) => diffs.map(lineDiff))).toMatchObject([
    { added: 2, removed: 1 },
  ])
})
