import { afterAll, expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox.ts'
import { exchange } from '../../../e2e/support/stores.ts'
import { allWriters, writers } from '../../../e2e/support/writers/index.ts'
import { main } from './main'
import { createOutput } from './output'

const box = createSandbox({ agents: false })
afterAll(box.remove)

const noon = (day: number) => new Date(2026, 2, day, 12).getTime()
const turns = [exchange('One'), exchange('Two')]
const claude = writers.claude(box.home, { cwd: box.project, title: 'Red \x1b[31malert', updatedAt: noon(1), turns })
writers.codex(box.home, { cwd: `${box.home}/other`, updatedAt: noon(3), turns: [exchange('Three')] })

async function usage(args: string[], columns?: number, env = box.env) {
  const printed = { stdout: '', stderr: '' }
  const stream = (name) => ({ columns, write: (text) => (printed[name] += text) })
  const code = await main(['usage', ...args], env, createOutput({ stdout: stream('stdout'), stderr: stream('stderr') }))
  return { code, ...printed }
}

const json = async (...args: string[]) => JSON.parse((await usage(['--json', ...args])).stdout)

test('gives the totals and their parts as JSON, and can be narrowed', async () => {
  const all = await json()
  expect(all.totals).toEqual({ input: 2700, cacheRead: 52_700, cacheWrite: 0, output: 720 })
  expect(all).toMatchObject({
    calls: 3,
    complete: true,
    days: [{ day: '2026-03-01' }, { day: '2026-03-03' }],
    sessions: [{ sessionId: claude.sessionId, project: box.project }, { title: 'Three' }],
  })
  expect(all).not.toHaveProperty('cost')
  const narrowings = [['--agent=codex'], ['--cwd', box.project], ['--since=2026-03-03'], ['--until=2026-03-01']]
  const reports = await Promise.all(narrowings.map((args) => json(...args)))
  expect(reports.map(({ calls }) => calls)).toEqual([1, 2, 1, 2])
})

test('knows the folder of every agent’s sessions', async () => {
  const { home, project, env, remove } = createSandbox({ agents: false })
  onTestFinished(remove)
  for (const write of Object.values(allWriters)) write(home, { cwd: project, turns })
  const { agents } = JSON.parse((await usage(['--json', '--cwd', project], undefined, env)).stdout)
  expect(agents.map(({ agent }) => agent).sort()).toEqual(Object.keys(allWriters).sort())
})

test('prints a table in a terminal, and plain figures in a pipe', async () => {
  expect((await usage(['--by', 'agent'])).stdout).toBe('claude\t1800\t38700\t0\t480\t\ncodex\t900\t14000\t0\t240\t\n')
  const { stdout } = await usage(['--by', 'session'], 120)
  expect(stdout).toMatch(/Red alert.*Total +2,700 +52,700 +0 +720 +56,120\n\nNo agent logged a cost/s)
})

test('says what is wrong with an option, and when there is nothing to count', async () => {
  expect(await usage(['--by', 'week'])).toMatchObject({ code: 2, stderr: expect.stringContaining('day, project') })
  expect(await usage(['--agent', 'dsh'])).toEqual({ code: 0, stdout: '', stderr: 'rejoin: No model calls found.\n' })
})
