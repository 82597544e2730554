import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { loginEnvironment } from './login-shell'

/** A shell that runs `profile` and then its command, and reads none of this machine's files. */
async function ask(profile, inherited = {}, limitMs?) {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const shell = join(home, 'my shell')
  writeFileSync(shell, `#!/bin/sh\n${profile}\nfor command; do :; done\neval "$command"\n`, { mode: 0o755 })
  const given = { HOME: home, SHELL: shell, PATH: '/usr/bin:/bin', ...inherited }
  const problems = []
  const { variables: env, whole } = await loginEnvironment(
    given,
    (problem) => problems.push(problem),
    new AbortController().signal,
    limitMs,
  )
  expect(whole).toBe(problems.length === 0)
  return { env, given, problems, childId: () => Number(readFileSync(join(home, 'child'), 'utf8')) }
}

describe.skipIf(process.platform === 'win32')('the login shell', () => {
  test('gives its variables, whatever the profile prints or reads', async () => {
    const { env, given, problems } = await ask(`
      echo "Welcome=back"; head -c 6000000 /dev/zero; echo warning >&2; read answer
      export PATH="/opt/工具 箱:$PATH" HTTPS_PROXY=http://127.0.0.1:9 KEY='a=b
c'
      trap 'echo goodbye' EXIT`)
    expect(env).toEqual({
      ...given,
      PATH: '/opt/工具 箱:/usr/bin:/bin',
      HTTPS_PROXY: 'http://127.0.0.1:9',
      KEY: 'a=b\nc',
    })
    expect(problems).toEqual([])
  })

  test('wins over a desktop session, but not over what was set in a terminal', async () => {
    const profile = 'export CODEX_HOME=/profile EXTRA=1 PATH=/profile:/usr/bin:/bin'
    const own = { CODEX_HOME: '/own', PATH: '/own:/usr/bin:/bin' }
    expect((await ask(profile, own)).env).toMatchObject({ CODEX_HOME: '/profile', PATH: '/profile:/usr/bin:/bin:/own' })
    const { env } = await ask(profile, { ...own, TERM: 'xterm' })
    expect(env).toMatchObject({ CODEX_HOME: '/own', EXTRA: '1', PATH: '/own:/usr/bin:/bin:/profile' })
  })

  test('is not waited for because of a program that the profile left running', async () => {
    const { env, childId } = await ask('sleep 60 & echo $! > "$HOME/child"; export READY=1')
    process.kill(childId())
    expect(env.READY).toBe('1')
  })

  test('is ended with its children when it hangs', async () => {
    const { env, given, problems, childId } = await ask('sleep 60 & echo $! > "$HOME/child"; wait', {}, 1500)
    expect(env).toEqual(given)
    expect(problems).toMatchObject([{ key: 'desktop.shell.slow' }])
    await vi.waitFor(() => expect(() => process.kill(childId(), 0)).toThrow(), 10_000)
  })

  test.each([
    ['exits', 'exit 3', {}, /exit code 3/],
    ['is missing', '', { SHELL: '/no/such/shell' }, /ENOENT/],
  ])('is done without when it %s', async (_, profile, inherited, cause) => {
    const { env, given, problems } = await ask(profile, inherited)
    expect(env).toEqual(given)
    expect(problems).toMatchObject([{ key: 'desktop.shell.failed', detail: expect.stringMatching(cause) }])
  })
})
