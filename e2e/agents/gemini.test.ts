import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gemini } from '../../src/main/host/agents/gemini/index.ts'
import { localRef } from '../../src/shared/session.ts'
import { refusal, soon } from '../support/live-sessions.ts'
import { exchange } from '../support/stores.ts'
import { writeGeminiSession } from '../support/writers/gemini.ts'
import { rigOf, testLoggedAgent } from './logged-agent.ts'

testLoggedAgent('gemini', { instructionFile: 'GEMINI.md', resume: gemini.resumeCommand, permission: 'Allow once' })

test('follows the mode that an answer sets, and leaves one that would pass over a rule', async () => {
  const rig = await rigOf('gemini', [{ when: 'Write', steps: [{ write: 'a.txt', content: 'one\n' }] }])
  const chat = await rig.prepare('gemini')
  await chat.send('Write')
  await chat.answer('allow_always')
  expect((await chat.finish()).join()).not.toContain('MODE_UPDATE')
  expect(chat.option('mode').value).toBe('autoEdit')

  const rule = '[[rule]]\ntoolName = "write_file"\nargsPattern = "secret"\ndecision = "deny"\npriority = 500\n'
  rig.box.write('.gemini/policies/own.toml', rule)
  rig.model.add({ when: 'Again', steps: [{ write: 'b.txt', content: 'two\n' }] })
  rig.model.add({ when: 'Secret', steps: [{ write: 'secret.txt', content: 'no\n' }] })
  const guarded = await rig.prepare('gemini')
  expect(guarded.option('mode').choices.map(({ value }) => value)).toEqual(['default', 'yolo', 'plan'])
  await guarded.send('Again')
  await guarded.answer('allow_always')
  await guarded.finish()
  await soon(() => guarded.option('mode').value).toBe('default')
  expect(await guarded.turn('Secret')).toContain('edit failed: secret.txt')
  expect(existsSync(join(rig.box.project, 'secret.txt'))).toBe(false)
})

test('does not start on a session that Gemini CLI would delete first', async () => {
  const rig = await rigOf('gemini')
  const write = (days, cwd = rig.box.project) => {
    const updatedAt = Date.now() - days * 24 * 3600 * 1000
    return writeGeminiSession(rig.box.home, { cwd, updatedAt, turns: [exchange('Old words')] })
  }
  const [expired, kept, atHome] = [write(31), write(29), write(31, rig.box.home)]
  // Refresh starts it too.
  expect(await refusal(rig.liveSessions.list('gemini'))).toMatchObject({ key: 'chat.cannotList' })
  const connect = ({ sessionId }) => rig.session(localRef('gemini', sessionId)).call('chat.connect')
  expect(await refusal(connect(expired))).toMatchObject({ key: 'gemini.wouldDelete' })
  expect(existsSync(expired.path)).toBe(true)
  // The judge: started for another session, it does delete that one.
  await connect(kept)
  await soon(() => [existsSync(expired.path), existsSync(kept.path)]).toEqual([false, true])
  expect(existsSync(atHome.path)).toBe(true)
})
