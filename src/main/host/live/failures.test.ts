/** What the user is told when a real agent fails. */
import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { line, refusal, soon, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { gate } from '../../../../e2e/support/model'
import { killAdapters } from '../../../../e2e/support/processes'
import { foldRows } from '../../../shared/fold'

describe.each(['claude', 'codex'])('%s', { timeout: 90_000 }, (agent) => {
  test('a refused login is said once, in the server’s words', async () => {
    const error = { status: 401, message: 'The key was revoked' }
    const rig = await startLiveSessions({ scenes: [{ when: 'Hello', steps: [{ error }] }] })
    rig.box.env.CLAUDE_CODE_MAX_RETRIES = '0'
    const chat = await rig.prepare(agent)
    await chat.turn('Hello')
    expect(chat.returned()).toMatchObject([{ problem: { remedies: ['sign-in'] } }])
    expect(JSON.stringify([chat.returned(), chat.rows()])).toContain(error.message)
    expect(chat.lines()).not.toContain('(failed)')
  })

  test.skipIf(process.platform !== 'linux')('an adapter’s death has no start-up noise, and is no Stop', async () => {
    const rig = await startLiveSessions({
      scenes: [{ when: 'Ramble', steps: [{ text: ['On and on', gate().opened] }] }],
    })
    const chat = await rig.prepare(agent)
    await chat.send('Ramble')
    await soon(() => [chat.lines().at(-1), chat.state().messages]).toEqual(['message: On and on', []])
    killAdapters(rig.box.root)
    await chat.reaches('failed')
    expect(chat.state().phase.problem.detail ?? '').not.toContain('session/create')
    await chat.turn('Again')
    expect(foldRows((await rig.liveSessions.page(chat.ref)).items).map(line)).not.toContain('(cancelled)')
  })
})

test('an archived Codex session names the command that brings it back', { timeout: 90_000 }, async () => {
  const rig = await startLiveSessions()
  const chat = await rig.prepare('codex')
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: rig.box.project, env: rig.box.env, stdio: 'pipe' })
  await chat.turn('Hello')
  await chat.call('chat.disconnect')
  run('codex', 'archive', chat.ref.sessionId)
  const { key, detail, remedies } = await refusal(chat.send('Again'))
  expect([key, remedies]).toEqual(['chat.archived', undefined])
  run(...detail.split(' '))
  expect(await chat.turn('Again')).toContain('message: You said: Again')
})
