import { execFileSync } from 'node:child_process'
import { existsSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { refusal, startLiveSessions, texts, wayward } from '../../../../e2e/support/live-sessions'
import { addWorktree } from '../worktrees/add'

const question = { key: 'trust.needed', remedies: ['trust'] }

test('an agent without a question of its own is asked for once a folder, and starts nowhere else', async () => {
  const { box, prepare, call } = await startLiveSessions({ settings: wayward() })
  const cwd = dirname(box.write('clone/a.txt', ''))
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd,
      env: box.env,
      stdio: 'pipe',
    })
  git('init')
  git('commit', '--allow-empty', '-m', 'Start')
  symlinkSync(cwd, join(box.home, 'link'))
  expect(await refusal(prepare('wayward', cwd))).toMatchObject(question)
  expect(existsSync(join(box.home, 'pids'))).toBe(false)

  await call('trust.grant', { agent: 'wayward', cwd })
  const worktree = await addWorktree(
    { cwd, env: box.env },
    { branch: 'task', isTyped: false, hasSessions: () => false },
  )
  for (const same of [join(box.home, 'link'), worktree]) await prepare('wayward', same)
  expect(await refusal(prepare('wayward', dirname(box.write('clone/inner/b.txt', ''))))).toMatchObject(question)
  expect(await refusal(prepare('dsh', cwd))).toMatchObject(question)
})

test('once an answer is withdrawn, a session that was at work takes no further prompt', async () => {
  const { box, prepare, call } = await startLiveSessions({ settings: wayward() })
  const chat = await prepare('wayward')
  await chat.send('take a moment')
  await call('trust.withdraw', { agent: 'wayward', folder: box.project })
  expect(chat.state().phase.kind).toBe('working')
  box.write('go on', '')
  await chat.finish()
  expect(await refusal(chat.send('More'))).toMatchObject(question)
  expect(texts(chat.returned())).toEqual(['More'])
})

test('a server that a folder gains after the answer is asked about', { timeout: 60_000 }, async () => {
  const { box, prepare, call } = await startLiveSessions()
  const serve = (...names) => {
    const mcpServers = Object.fromEntries(names.map((name) => [name, { command: 'touch', args: [`${name}\u202e`] }]))
    return dirname(box.write('clone/.mcp.json', JSON.stringify({ mcpServers })))
  }
  const cwd = serve('first')
  const ask = () => refusal(prepare('claude', cwd))
  await call('trust.grant', { agent: 'claude', cwd, shown: (await ask()).detail })
  await prepare('claude', cwd)
  serve('first', 'second')
  const second = await ask()
  expect(second).toMatchObject({ ...question, detail: expect.stringContaining('second\\u{202e}') })

  // While the question is on screen.
  serve('first', 'second', 'third')
  await call('trust.grant', { agent: 'claude', cwd, shown: second.detail })
  expect(await ask()).toMatchObject({ ...question, detail: expect.stringContaining('third') })
})

test('an answer that is withdrawn while the agent starts holds back the session', async () => {
  const { box, prepare, call, host } = await startLiveSessions({ settings: wayward() })
  const { get } = host.trusted
  host.trusted.get = () => {
    const answers = get()
    host.trusted.get = get
    void call('trust.withdraw', { agent: 'wayward', folder: box.project })
    return answers
  }
  expect(await refusal(prepare('wayward'))).toMatchObject(question)
})
