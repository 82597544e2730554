/** Undo with the real adapters, judged by the model's request and by Claude's terminal program. */
import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { line, soon } from '../../../../e2e/support/live-sessions'
import { startWithUndo, testOwnChanges } from '../../../../e2e/support/live-undo'
import { filesIn } from '../../../../e2e/support/snapshots'
import { startTerminal } from '../../../../e2e/support/terminal'
import { foldRows } from '../../../shared/fold'

testOwnChanges('claude')
testOwnChanges('codex', { except: ['a question'] })
testOwnChanges('dsh', { except: ['a command', 'a subagent', 'a question', 'a server'] })

const logged = async ({ liveSessions }, { ref }) => foldRows((await liveSessions.page(ref)).items)

test.each(['codex', 'dsh'])('%s is told of a restore, and not in the user’s words', async (agent) => {
  const rig = await startWithUndo([{ when: 'Break', steps: [{ shell: 'echo broken > work.txt', approval: true }] }])
  rig.box.write('project/work.txt', 'mine\n')
  const chat = await rig.prepare(agent)
  await chat.send('Break it')
  await chat.answer('allow_once')
  await chat.finish()
  const [{ id }] = await rig.undo['undo.list'](chat.ref)
  const { files } = await rig.undo['undo.plan']({ ...chat.ref, id })
  await rig.undo['undo.restore']({ ...chat.ref, id, files })
  expect(filesIn(rig.box.project)).toEqual({ 'work.txt': '644 mine\n' })

  await chat.turn('Carry on')
  const request = JSON.stringify(rig.model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)
  expect(request).toContain(String.raw`work.txt\": put back`)
  await soon(() => chat.state().messages).toEqual([])
  await chat.call('chat.disconnect')
  const prompts = (await logged(rig, chat)).filter(({ type }) => type === 'user')
  expect([prompts.map(line), chat.returned()]).toEqual([['user: Break it', 'user: Carry on'], []])
  expect(await rig.views.span(chat.ref, { kind: 'turn', turn: prompts[0].id })).toMatchObject({ turn: id })
  expect(await rig.views.span(chat.ref, { kind: 'session' })).toMatchObject({ partial: false })
})

test('Claude’s own /rewind restores the files of a turn that was sent from Rejoin', { timeout: 60_000 }, async () => {
  const rig = await startWithUndo([{ when: 'Edit', steps: [{ edit: 'a.txt', from: 'old', to: 'new' }] }], {
    hasGit: false,
  })
  const file = rig.box.write('project/a.txt', 'old\n')
  const chat = await rig.prepare('claude')
  await chat.send('Edit the file')
  await chat.answer('allow_once')
  await chat.finish()
  await chat.call('chat.disconnect')
  // The message went although Rejoin could take no snapshot of its own.
  expect(await rig.undo['undo.list'](chat.ref)).toMatchObject([{ problem: { key: 'git.missing' } }])
  expect(readFileSync(file, 'utf8')).toBe('new\n')

  const terminal = await startTerminal(rig.box, ['claude', '--resume', chat.ref.sessionId])
  onTestFinished(terminal.close)
  await terminal.ready()
  await terminal.send('/rewind')
  expect(await terminal.shows('(current)')).not.toContain('No code restore')
  await terminal.press('Up')
  await terminal.shows(/❯ Edit the file\n.*a\.txt/)
  await terminal.press('Enter')
  await terminal.shows('1. Restore code and conversation')
  await terminal.answer('Enter')
  await soon(() => readFileSync(file, 'utf8')).toBe('old\n')
})
