import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox.ts'
import { writers } from '../../../e2e/support/writers/index.ts'
import { dataFolder } from '../storage/data-folder'
import { main } from './main'
import { createOutput } from './output'

const box = createSandbox({ agents: false })
afterAll(box.remove)

const hostile = 'Red \x1b[31malert\x1b]0;title\x07 \x9b2J\u202e\tdone'
const older = writers.claude(box.home, {
  cwd: box.project,
  title: hostile,
  updatedAt: Date.UTC(2026, 0, 1),
  turns: [{ prompt: 'Use --force', steps: [{ shell: 'make', output: 'only in output' }, { say: hostile }] }],
})
const newer = writers.codex(box.home, {
  cwd: `${box.home}/gone`,
  turns: [{ prompt: 'Second', steps: [{ say: 'Another alert' }] }],
})

async function rejoin(args, env = {}) {
  const printed = { stdout: '', stderr: '' }
  const stream = (name) => ({ write: (text) => (printed[name] += text) })
  const code = await main(
    args,
    { ...box.env, ...env },
    createOutput({ stdout: stream('stdout'), stderr: stream('stderr') }),
  )
  return { code, ...printed }
}

const json = async (...args) => JSON.parse((await rejoin(['--json', ...args])).stdout)
const ids = async (...args) => (await json(...args)).map(({ sessionId }) => sessionId)

test('list gives the newest first, and can be narrowed', async () => {
  expect(await json('list')).toMatchObject([
    { agent: 'codex', sessionId: newer.sessionId, title: 'Second', folderMissing: true },
    { agent: 'claude', sessionId: older.sessionId, cwd: box.project, updatedAt: Date.UTC(2026, 0, 1) },
  ])
  expect(await ids('list', '--agent', 'claude')).toEqual([older.sessionId])
  expect(await ids('list', '--cwd', `${box.home}/gone/`)).toEqual([newer.sessionId])
  expect(await ids('list', '--limit=1')).toEqual([newer.sessionId])
  const { stdout } = await rejoin(['list'])
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split('\t').length),
  ).toEqual([5, 5])
})

test('reads an agent’s sessions from where its command in Settings puts them', async () => {
  const home = `${box.home}/work`
  const { sessionId } = writers.codex(home, {
    cwd: box.project,
    turns: [{ prompt: 'At work', steps: [{ say: 'Yes' }] }],
  })
  const env = { XDG_CONFIG_HOME: home, APPDATA: home, HOME: home, CODEX_HOME: `${box.home}/.codex` }
  const codex = { command: 'codex-acp', env: { CODEX_HOME: '~/.codex' } }
  mkdirSync(dataFolder(env), { recursive: true })
  writeFileSync(join(dataFolder(env), 'settings.json'), JSON.stringify({ commands: { codex } }))
  const printed = async (...args) => JSON.parse((await rejoin([...args, '--json'], env)).stdout)
  expect(await printed('list', '--agent', 'codex')).toMatchObject([{ sessionId }])
  expect((await printed('show', sessionId, '--context')).calls).toHaveLength(1)
})

test('search takes its words literally', async () => {
  expect(await ids('search', 'ALERT', '--newest')).toEqual([newer.sessionId, older.sessionId])
  expect(await ids('search', 'alert', '--limit', '1', '--newest')).toEqual([newer.sessionId])
  expect(await ids('search', 'only', 'in')).toEqual([])
  expect(await ids('search', 'only', 'in', '--tool-output')).toEqual([older.sessionId])
  expect(await json('search', '--', '--force')).toMatchObject([{ matches: [{ before: 'Use ', match: '--force' }] }])
})

test.each([['list'], ['search', 'alert'], ['usage']])('%s exits with 0 after printing JSON', async (...args) => {
  expect((await rejoin([...args, '--json'])).code).toBe(0)
})

test('show takes an id or a link', async () => {
  expect((await rejoin(['show', `rejoin://session/${newer.sessionId}`])).stdout).toContain(
    '## You\n\nSecond\n\n## Agent\n\nAnother alert',
  )
  expect(await json('show', older.sessionId)).toContainEqual(
    expect.objectContaining({ event: expect.objectContaining({ text: hostile }) }),
  )
})

test('no escape code reaches the terminal', async () => {
  for (const args of [['list'], ['search', 'alert'], ['show', older.sessionId], ['show', hostile]]) {
    for (const format of [[], ['--json']]) {
      const { stdout, stderr } = await rejoin([...args, ...format])
      expect(stdout + stderr).toContain('alert')
      expect((stdout + stderr).replaceAll(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u)
    }
  }
})

test.each([
  [['show', 'nothing'], 1, 'No session with the id “nothing”'],
  [['show', older.sessionId, '--agent', 'codex'], 1, 'No session'],
  [['show'], 2, 'Usage: rejoin show'],
  [['search', ''], 2, 'Usage: rejoin search'],
  [['list', '--jsn'], 2, 'no option --jsn'],
  [['list', '--yes'], 2, '--yes does not apply to list'],
  [['list', '--agent', '--json'], 2, '--agent needs a value'],
  [['list', '--agent', 'nobody'], 2, 'claude, codex, dsh'],
  [['list', '--limit', '0'], 2, 'above zero'],
  [['help', 'toString'], 2, 'no command'],
  [['lsit'], 2, 'Did you mean rejoin list?'],
])('%j fails with a plain message', async (args, code, message) => {
  expect(await rejoin(args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) })
})

test('help is in the language of the locale', async () => {
  expect((await rejoin(['search', '--help'])).stdout).toMatch(/^rejoin search <words>.*--tool-output/s)
  expect((await rejoin(['--help'], { LANG: 'zh_CN.UTF-8' })).stdout).toContain('列出会话')
})
