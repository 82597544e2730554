import { existsSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { soon, startLiveSessions } from '../../../../../e2e/support/live-sessions'
import { scratchStore } from '../../../../../e2e/support/stores'
import { writers } from '../../../../../e2e/support/writers'
import { dayMs, warningMs } from '../../../../shared/expiry'
import { retention } from './retention'

function setUp() {
  const { home, folder, put } = scratchStore('claude')
  const environment = { HOME: home }
  const now = Math.floor(Date.now() / 1000) * 1000
  const policy = () => retention.policy(environment, [home, join(home, 'app'), join(home, 'gone')])
  return {
    environment,
    folder,
    policy,
    put,
    settings: (name, content) => put(name, JSON.stringify(content)),
    /** Its rows are new, so only the file's time can date it. */
    session(id, age, entrypoints = ['cli']) {
      const rows = entrypoints.map((entrypoint) => ({ type: 'user', entrypoint, timestamp: new Date(now) }))
      const written = (now - age * dayMs) / 1000
      utimesSync(put(`projects/p/${id}.jsonl`, [{ type: 'mode' }, ...rows, { type: 'ai-title' }]), written, written)
    },
    async daysLeft() {
      const deadlines = await retention.deadlines(environment, await policy(), now + warningMs)
      return Object.fromEntries(deadlines.map(({ sessionId, at }) => [sessionId, (at - now) / dayMs]))
    },
  }
}

test('a session goes 30 days after its log was last written, unless the user keeps it longer', async () => {
  const { session, daysLeft, environment, folder } = setUp()
  for (const age of [22, 24, 40, 360]) session(`s${age}`, age)
  expect(await daysLeft()).toEqual({ s24: 6, s40: -10, s360: -330 })
  await retention.extend(environment, 365)
  expect(await daysLeft()).toEqual({ s360: 5 })
  await retention.extend(environment, 90)
  expect(readFileSync(join(folder, 'settings.json'), 'utf8')).toBe('{\n  "cleanupPeriodDays": 365\n}\n')
})

test('the shortest period of any folder decides, and an organization’s overrules them all', async () => {
  const { policy, settings, put } = setUp()
  const user = settings('settings.json', { cleanupPeriodDays: 90 })
  settings('../app/.claude/settings.json', { cleanupPeriodDays: 3650 })
  expect(await policy()).toMatchObject({ days: 90, file: user, decidedBy: 'user' })
  const project = settings('../app/.claude/settings.json', { cleanupPeriodDays: 7 })
  expect(await policy()).toMatchObject({ days: 7, decidedBy: 'project', file: expect.stringContaining(project) })
  settings('../app/.claude/settings.local.json', { cleanupPeriodDays: 14 })
  expect(await policy()).toMatchObject({ days: 14, decidedBy: 'project' })
  put('../app/.claude/settings.local.json', '{"cleanupPeriodDays": 1 /* Claude Code does not load this */}')
  expect(await policy()).toMatchObject({ days: 7 })
  settings('remote-settings.json', { cleanupPeriodDays: 60 })
  expect(await policy()).toMatchObject({ days: 60, decidedBy: 'managed' })
})

test.each([
  '{"cleanupPeriodDays": 0}',
  '{"cleanupPeriodDays": "90"}',
  '{"cleanupPeriodDays": 9',
  '{/* Mine */}',
  '{"model": "opus",}',
])('nothing is marked while the user’s settings are %s, which pauses the sweep', async (text) => {
  const { policy, put } = setUp()
  put('settings.json', text)
  expect(await policy()).toBeUndefined()
})

test('sessions of the desktop app are kept until it lets go of them, or a setting ends that', async () => {
  const { session, settings, daysLeft } = setUp()
  session('begun', 58, ['claude-desktop', 'cli'])
  session('continued', 40, ['cli', 'local-agent'])
  session('released', 40, ['claude-desktop'])
  settings('projects/p/released.desktop-released.json', {})
  expect(await daysLeft()).toEqual({ released: -10 })
  settings('settings.json', { desktopSessionCleanupPeriodDays: 60 })
  expect(await daysLeft()).toEqual({ released: -10, begun: 2 })
  settings('remote-settings.json', { cleanupPeriodDays: 45 })
  expect(await daysLeft()).toEqual({ released: 5, begun: -13, continued: 5 })
})

test.each([
  ['keeps an old session', {}, true],
  ['follows a period that the user has chosen', { cleanupPeriodDays: 30 }, false],
])('the real Claude Code, started by Rejoin, %s', async (_, chosen, isKept) => {
  const { box, prepare } = await startLiveSessions()
  box.write('.claude/settings.json', JSON.stringify(chosen))
  const turns = [{ prompt: 'Long ago', steps: [{ say: 'Yes.' }] }]
  const { path } = writers.claude(box.home, { cwd: box.project, turns, updatedAt: Date.now() - 45 * dayMs })
  const session = await prepare('claude')
  await session.send('Hello')
  await soon(() => existsSync(join(box.home, '.claude/.last-cleanup'))).toBe(true)
  expect(existsSync(path)).toBe(isKept)
})
