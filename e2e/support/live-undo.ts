/** Undo with a real agent. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bounds } from '../../src/main/host/undo/bounds.ts'
import { undoHandlers } from '../../src/main/host/undo/handlers.ts'
import { Snapshots } from '../../src/main/host/undo/snapshots.ts'
import { Views } from '../../src/main/host/undo/views.ts'
import { soon, startLiveSessions } from './live-sessions.ts'
import { gate } from './model.ts'

export async function startWithUndo(scenes, { hasGit = true, cached = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-'))
  const environment = async () => ({ ...rig.box.env, ...(!hasGit && { PATH: '' }) })
  const snapshots = new Snapshots({ folder, environment, changed() {} })
  onTestFinished(() => snapshots.close().then(() => rmSync(folder, { recursive: true })))
  const rig = await startLiveSessions({ scenes, cached, host: { recorder: snapshots.recorder } })
  const { liveSessions, library: sessions } = rig
  const views = new Views(snapshots, liveSessions)
  return { ...rig, views, undo: undoHandlers({ emit() {}, liveSessions, sessions }, snapshots, views) }
}

export function testOwnChanges(agent, cached = []) {
  test(`${agent}: what the user saves while the model thinks is left alone, and a slow command’s work is not`, async () => {
    const thinking = gate()
    const steps = [
      { shell: `echo a > early; sleep ${(bounds.clockSlack + 500) / 1000}; echo b > late; rm gone`, approval: true },
      { text: ['Thinking', thinking.opened, ' it over.'] },
    ]
    const rig = await startWithUndo([{ when: 'Work', steps }], { cached })
    rig.box.write('project/gone', 'x\n')
    const chat = await rig.prepare(agent)
    await chat.send('Work')
    await soon(
      () => chat.state().requests.length > 0 || chat.lines().some((line) => line.startsWith('execute c')),
    ).toBe(true)
    if (chat.state().requests.length > 0) await chat.answer('allow_once')
    await vi.waitUntil(() => chat.lines().some((line) => line.startsWith('execute completed')), 20_000)
    await sleep(bounds.clockSlack + 500)
    rig.box.write('project/notes', 'mine\n')
    thinking.open()
    await chat.finish()
    const [{ id }] = await rig.undo['undo.list'](chat.ref)
    const { files } = await rig.undo['undo.plan']({ ...chat.ref, id })
    expect(files.map(({ path, doubt }) => [path, doubt])).toEqual([
      ['notes', 'unexplained'],
      ['early', undefined],
      ['gone', undefined],
      ['late', undefined],
    ])
  })
}
