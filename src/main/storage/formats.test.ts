/** Files as each release has written them open whole. */
import { hash } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { localRef, refOfKey, sessionKey } from '../../shared/session'
import { HostData } from '../host/host-data'
import { UserData } from './user-data'

function open(files) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  mkdirSync(join(folder, 'drafts'))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content))
  const problems = []
  const again = () => [UserData, HostData].map((Data) => new Data(folder, (problem) => problems.push(problem)))
  return { problems, again }
}

test('those of 0.1.0', () => {
  const ref = localRef('claude', 'one')
  const file = { type: 'file', name: 'a.txt', uri: 'file:///a.txt' }
  const queued = [[{ type: 'text', text: 'First' }, file], [{ type: 'text', text: 'Second' }]]
  const { problems, again } = open({
    'settings.json': { version: 1, theme: 'dark', commands: { codex: { command: 'mine', args: [], env: {} } } },
    'marks.json': { version: 1, sessions: { 'claude:one': { pinned: true } } },
    'modes.json': { version: 1, sessions: { 'claude:one': 'plan' } },
    'folders.json': { version: 1, moved: { '/old': '/new' } },
    'window.json': { version: 1, maximized: true, zoom: 1, selected: { agent: 'claude', sessionId: 'one' } },
    [`drafts/${hash('sha256', '+claude:one').slice(0, 32)}.json`]: {
      version: 1,
      key: '+claude:one',
      draft: { text: '', attachments: [file], queued },
    },
  })
  const [desktop, host] = again()
  const { draft } = desktop.draft(`+${sessionKey(ref)}`).value
  expect([draft.attachments, draft.queued.map(({ blocks }) => blocks)]).toEqual([[file], queued])
  expect(new Set(draft.queued.map(({ id }) => id)).size).toBe(2)
  expect(desktop.settings.value).toMatchObject({ theme: 'dark', commands: { codex: { command: 'mine' } } })
  expect(desktop.marks.value.sessions[sessionKey(ref)]).toEqual({ pinned: true })
  expect(desktop.window.value).toEqual({ maximized: true, zoom: 1, selected: ref })
  expect([host.modes.get(sessionKey(ref)), host.folders.value.moved, problems]).toEqual([
    'plan',
    { '/old': '/new' },
    [],
  ])
})

test('the next launch knows the modes and the trusted folders', async () => {
  const { again } = open({})
  const [, host] = again()
  for (const key of ['any:1', 'any:2']) host.modes.set(key, 'plan')
  host.modes.set('any:2', undefined)
  await host.trusted.set([{ agent: 'any', folder: '/work' }])
  await host.flush()
  const [, next] = again()
  expect(['any:1', 'any:2'].map(next.modes.get)).toEqual(['plan', undefined])
  expect(next.trusted.get()).toEqual([{ agent: 'any', folder: '/work' }])
})

test('a key names its session on any machine', () => {
  const refs = ['.', 'dev', 'me@dev:22'].map((machine) => ({ machine, agent: 'any', sessionId: 'a@b:c' }))
  expect(refs.map(sessionKey).map(refOfKey)).toEqual(refs)
})
