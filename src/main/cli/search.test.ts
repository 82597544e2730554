import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { writers } from '../../../e2e/support/writers/index.ts'
import { main } from './main'
import { createOutput } from './output'

const home = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-cli-search-')))
afterAll(() => rmSync(home, { recursive: true }))

const write = (agent, title, day, prompt, ...steps) =>
  writers[agent](home, {
    cwd: home,
    title,
    updatedAt: new Date(2026, 2, day, 23, 30).getTime(),
    turns: [{ prompt, steps }],
  })
write('claude', 'Apart', 3, 'Set up postgres', { edit: 'db.ts', from: 'a', to: 'b' }, { say: 'No deadlock' })
write('codex', 'Phrase', 2, 'Why?', { say: 'A postgres deadlock, or "so" it seems' })
write('claude', 'Deadlock in Postgres', 1, 'Hello', { say: 'Hello' })

async function rejoin(...args) {
  const texts = { stdout: '', stderr: '' }
  const stream = (name) => ({ write: (text) => (texts[name] += text) })
  const code = await main(
    ['search', ...args],
    { HOME: home },
    createOutput({ stdout: stream('stdout'), stderr: stream('stderr') }),
  )
  return { code, ...texts }
}

test.each([
  [['postgres', 'deadlock'], 'Deadlock in Postgres, Phrase, Apart'],
  [['postgres deadlock', '--limit', '2'], 'Deadlock in Postgres, Phrase'],
  [['postgres deadlock', '--newest'], 'Apart, Phrase, Deadlock in Postgres'],
  [['postgres deadlock', '--newest', '--limit', '1'], 'Apart'],
  [['"postgres deadlock"'], 'Phrase'],
  [['--phrase', 'or "so" it'], 'Phrase'],
  [['--phrase', '"postgres"'], ''],
  [['postgres', '--from', 'user'], 'Apart'],
  [['postgres', '--since', '2026-03-02', '--until', '2026-03-02'], 'Phrase'],
  [['--edited', join(home, 'db.ts')], 'Apart'],
])('search %j finds: %s', async (args, titles) => {
  const { code, stdout } = await rejoin(...args, '--json')
  const results = JSON.parse(stdout)
  expect([code, (await rejoin(...args)).code]).toEqual([0, 0])
  expect(results.map(({ title }) => title).join(', ')).toBe(titles)
})

test.each([
  [[], 'Usage: rejoin search'],
  [['a', '--from', 'me'], '--from takes user or agent'],
  [['a', '--since', 'monday'], '“monday” is no day'],
  [['a', '--since', '2026-03-02', '--until', '2026-03-01'], 'before the first'],
])('search %j is refused', async (args, message) => {
  expect(await rejoin(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})
