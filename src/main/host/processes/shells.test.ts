import { existsSync, readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { runProgram } from './run-program'
import { runInShell, suitsShell } from './shells'

const script = (text, more = {}) => ({
  program: '/bin/sh',
  args: ['-c', text],
  env: { PATH: process.env.PATH },
  ...more,
})
const shellOf = async () => Number((await runInShell(script('echo $PPID'))).stdout)
const isRunning = (pid) => {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

describe.runIf(process.platform === 'linux')('a program that is started through a shell', () => {
  test('gets and gives the same bytes as one that is started directly', async () => {
    const pieces = [
      "'",
      '"',
      '\\',
      '$(id)',
      '`id`',
      '$HOME',
      '\n',
      '\r',
      ' ',
      ';',
      '*',
      '~',
      '!',
      '#',
      '%s',
      '-',
      'é中',
      '\x81',
    ]
    const word = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''))
    const echo = 'cat; printf "<%s>" "$A" "$B" "$@" >&2; exit $CODE'
    const property = fc.asyncProperty(
      fc.array(word),
      word,
      fc.uint8Array(),
      fc.nat(255),
      // A long script takes another way to the shell.
      fc.constantFrom('', 'é\n'.repeat(20_000)),
      async (words, A, input, code, B) => {
        const { env } = script('')
        const wanted = {
          program: '/bin/sh',
          args: ['-c', echo, 'sh', ...words],
          input,
          env: { ...env, A, B, CODE: String(code) },
        }
        expect(await runInShell(wanted)).toEqual(await runProgram(wanted))
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test('inherits nothing from the one before it in that shell', async () => {
    const shell = await shellOf()
    await runInShell(script('true', { env: { SECRET: 'a', OPTIND: 'c' }, input: 'unread' }))
    const { stdout } = await runInShell(script('echo "$PPID [$SECRET]"; cat'))
    expect(stdout.toString()).toBe(`${shell} []\n`)
  })

  test('runs beside others, with output of any length', async () => {
    const sizes = [0, 1, 65_500, 65_536, 3_000_000]
    const ended = await Promise.all(sizes.map((size) => runInShell(script(`head -c ${size} /dev/zero`))))
    expect(ended.map(({ code, stdout }) => [code, stdout.length])).toEqual(sizes.map((size) => [0, size]))
  })

  test('is ended by an abort or by printing too much, and the next one runs', async () => {
    const stopped = await runInShell(script('echo $$; exec sleep 60', { signal: AbortSignal.timeout(300) }))
    expect(stopped.code).toBe(-1)
    await expect.poll(() => isRunning(Number(stopped.stdout))).toBe(false)
    await expect(runInShell(script('cat /dev/zero'))).rejects.toMatchObject({ problem: { key: 'git.tooMuch' } })
    expect((await runInShell(script('exit 3'))).code).toBe(3)
  })

  test('gets a new shell if the waiting ones were killed', async () => {
    const killed = await Promise.all([shellOf(), shellOf()])
    for (const pid of killed) process.kill(pid, 'SIGKILL')
    await expect.poll(() => killed.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([])
    await new Promise((resolve) => setTimeout(resolve))
    expect((await runInShell(script('exit 3'))).code).toBe(3)
  })

  test('has no hooks to run, and nothing that a script cannot spell', () => {
    const others = [
      { runsHooks: true },
      { input: 'x'.repeat(20_000) },
      { args: ['a\0b'] },
      { env: { 'BASH_FUNC_f%%': '' } },
    ]
    expect([{}, ...others].map((more) => suitsShell(script('', more)))).toEqual([true, false, false, false, false])
  })
})

test.skipIf(process.platform === 'win32')(
  'an abort ends a direct run although what it started holds its output',
  async () => {
    const { code, stdout } = await runProgram(script('sleep 60 & echo $!; wait', { signal: AbortSignal.timeout(300) }))
    process.kill(Number(stdout))
    expect(code).toBe(-1)
  },
)
