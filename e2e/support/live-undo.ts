/** Undo with a real agent. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { bounds } from '../../src/main/host/undo/bounds.ts'
import { undoHandlers } from '../../src/main/host/undo/handlers.ts'
import { Snapshots } from '../../src/main/host/undo/snapshots.ts'
import { Views } from '../../src/main/host/undo/views.ts'
import { soon, startLiveSessions } from './live-sessions.ts'
import { lower } from './lowered.ts'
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

const slack = 400
const command = (shell, more = {}) => ({ shell, approval: true, ...more })

/** Each has the user save while the agent is held up, and gives what the agent's own files are called. */
const situations = {
  async 'the model thinks after a slow command'({ start, save, allowUntil }) {
    const thinking = gate()
    await start([
      command(`echo a > early; sleep ${(2 * slack) / 1000}; echo b > middle; sleep ${(2 * slack) / 1000}; rm gone`),
      { text: ['Thinking', thinking.opened, ' it over.'] },
    ])
    await allowUntil('execute completed')
    await save()
    thinking.open()
    return ['early', 'gone', 'middle']
  },
  async 'a command waits to be allowed'({ chat, start, save }) {
    await start([command('echo a > made')])
    await chat.request()
    await save()
    await chat.answer('allow_once')
    return ['made']
  },
  async 'a command waits, and is rejected'({ chat, start, save }) {
    await start([command('echo a > made')])
    await chat.request()
    await save()
    await chat.answer('reject_once')
    return []
  },
  async 'a command waits, and is stopped'({ chat, start, save }) {
    await start([command('echo a > made')])
    await chat.request()
    await save()
    await chat.call('chat.stop')
    return []
  },
  async 'a subagent thinks'({ model, start, save, allowUntil }) {
    const thinking = gate()
    model.add({ when: 'Help', steps: [command('echo a > made'), { text: ['Thinking', thinking.opened, ' on.'] }] })
    await start([{ subagent: 'Help', title: 'Helper' }])
    await allowUntil('  execute completed')
    await save()
    thinking.open()
    return ['made']
  },
  async 'a question is open'({ chat, start, save }) {
    await start([{ question: 'Which?', options: ['Red', 'Blue'] }])
    const { id } = await chat.request()
    await save()
    await chat.call('chat.answer', { id, answer: { type: 'decline' } })
    return []
  },
  async 'a server runs in the background'({ start, save, allowUntil }) {
    const thinking = gate()
    await start([command('sleep 60', { background: true }), { text: ['Serving ', thinking.opened] }])
    await allowUntil('message: Serving')
    await save()
    thinking.open()
    return []
  },
}

/** `except` are the beginnings of situations that cannot be scripted for this agent. */
export function testOwnChanges(agent, { cached = [], except = [] } = {}) {
  const names = Object.keys(situations).filter((name) => !except.some((start) => name.startsWith(start)))
  test.each(names)(`${agent}: what the user saves is left alone while %s`, async (name) => {
    lower(bounds, { clockSlack: slack })
    const { box, model, prepare, undo } = await startWithUndo([], { cached })
    box.write('project/gone', 'x\n')
    const chat = await prepare(agent)
    const own = await situations[name]({
      chat,
      model,
      async start(steps) {
        model.add({ when: 'Work', steps })
        await chat.send('Work')
      },
      async allowUntil(start) {
        const isThere = () => chat.lines().some((line) => line.startsWith(start))
        await soon(() => chat.state().requests.length > 0 || isThere()).toBe(true)
        if (!isThere()) await chat.answer('allow_once')
        await soon(isThere).toBe(true)
      },
      async save() {
        await sleep(2 * slack)
        box.write('project/notes', 'mine\n')
        await sleep(2 * slack)
      },
    })
    await chat.finish()
    const [{ id }] = await undo['undo.list'](chat.ref)
    const { files } = await undo['undo.plan']({ ...chat.ref, id })
    expect(files.map(({ path, doubt }) => [path, doubt])).toEqual([
      ['notes', 'unexplained'],
      ...own.map((path) => [path, undefined]),
    ])
  })
}
