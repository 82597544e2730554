import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox'
import { shellCommand } from '../host/processes/shell-command'
import { farCommandWords, farEditorWords, farPath } from './open-afar'

const dev = { name: 'dev' }

test('a command reaches the far shell as it was, and nothing of it runs here', () => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const folder = join(box.home, String.raw`it's $(echo) "a" \ 文`)
  mkdirSync(folder)
  chmodSync(box.write('../bin/ssh', '#!/bin/sh\nshift 3; exec sh -c "$*"'), 0o755)
  const SHELL = box.write('shell', '#!/bin/sh\nexec sh -c "$2"')
  chmodSync(SHELL, 0o755)
  const typed = shellCommand(farCommandWords(dev, shellCommand(['pwd'], folder)))
  expect(execFileSync('sh', ['-c', typed], { env: { ...box.env, SHELL }, encoding: 'utf8' })).toBe(`${folder}\n`)
  expect(() => farCommandWords(dev, 'cd \x1b[201~')).toThrow('machines.malformed')
})

test('a path opens only in an editor’s remote form', () => {
  const path = farPath('-x #1.ts', '/work', '/home/me')
  expect(farEditorWords('/usr/bin/code', dev, path, 4)).toEqual([
    '--remote',
    'ssh-remote+dev',
    '--goto',
    '/work/-x #1.ts:4',
  ])
  expect(farEditorWords('zed', dev, farPath('~/a b', '', '/home/me'))).toEqual(['ssh://dev/home/me/a%20b'])
  expect(farEditorWords('vim', dev, path)).toBeUndefined()
  expect(farEditorWords('code', { ...dev, command: { command: 'wsl', args: [], env: {} } }, path)).toBeUndefined()
})
