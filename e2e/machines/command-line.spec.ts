/** `--machine`, and with it the way onto another machine. */
import { exec, execFile, execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '../support/far-machine.ts'
import { dataFolderOf, projectFolder } from '../support/launch.ts'
import type { Sandbox } from '../support/sandbox.ts'

function rejoin(box: Sandbox, ...args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const words = [join(projectFolder, 'bin/rejoin.js'), ...args]
    execFile(process.execPath, words, { env: box.env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

const installed = (far: Sandbox) =>
  existsSync(join(far.home, '.rejoin')) ? readdirSync(join(far.home, '.rejoin')) : []

test('subcommands run on a machine that has no Node, after an install that was cut short', async ({
  box,
  far,
  sshd,
}) => {
  await promisify(exec)('claude -p "Feed the far goat" </dev/null', { cwd: far.project, env: far.env })
  rmSync(join(far.bin, 'node'))
  chmodSync(far.write('../bin/node', '#!/bin/sh\nexit 1\n'), 0o755)
  // As if downloaded for another machine before. It stands in for Node's hundred megabytes.
  chmodSync(box.write('node/package/bin/node', `#!/bin/sh\nexec ${process.execPath} "$@"\n`), 0o755)
  const cached = box.write(join(dataFolderOf({ home: '' }), `remote/node-linux-${process.arch}-24.24.0.tgz`), '')
  execFileSync('tar', ['-czf', cached, '-C', join(box.home, 'node'), 'package'])
  sshd.setProfile('echo Welcome; printf "no line end"; echo Careful >&2')

  for (const bytes of [4000, 2_000_000]) {
    sshd.cutAt = sshd.crossed.there + bytes
    expect(await rejoin(box, 'list', '--machine', 'dev')).toMatchObject({ code: 1, stdout: '' })
    await expect.poll(() => installed(far).filter((name) => !name.startsWith('node-'))).toEqual([])
  }
  const first = await rejoin(box, 'list', '--json', '--machine', 'dev')
  expect(first.stderr).toMatch(/^rejoin: Putting \d+ MB in ~\/.rejoin on dev.\n$/)
  const [session] = JSON.parse(first.stdout)
  expect(session).toMatchObject({ machine: 'dev', agent: 'claude', cwd: far.project })
  expect(installed(far).map((name) => name.split('-')[0])).toEqual(['app', 'node'])

  expect(await rejoin(box, 'search', '--machine=dev', '--cwd=~/project', '--', 'far goat')).toMatchObject({
    stdout: expect.stringContaining(session.sessionId),
    stderr: '',
  })
  expect((await rejoin(box, 'show', `rejoin://session/${session.sessionId}`, '--machine', 'dev')).stdout).toContain(
    'far goat',
  )
  expect(await rejoin(box, 'show', '$(touch ran)', '--machine', 'dev')).toMatchObject({ code: 1 })
  expect(readdirSync(far.home).filter((name) => !name.startsWith('.'))).toEqual(['project'])
  expect((await rejoin(box, 'list')).stdout).toBe('')
})

test('what goes wrong is named, and nothing is left there', async ({ box, far, sshd }) => {
  const failure = async (machine = 'dev') => {
    const { code, stderr } = await rejoin(box, 'list', `--machine=${machine}`)
    return code === 0 ? '' : stderr
  }
  for (const name of ['-oProxyCommand=touch ran', 'dev;touch ran', '$(id)']) {
    expect(await failure(name)).toContain('cannot be a machine’s name')
  }
  expect(sshd.crossed.there).toBe(0)

  // Writes as much as fits, as on a full disk.
  chmodSync(far.write('../bin/tar', '#!/bin/sh\nhead -c 1000 >/dev/null; LC_ALL=C /bin/echo x >/dev/full\n'), 0o755)
  expect(await failure()).toContain('The disk of dev is full')
  expect(installed(far)).toEqual([])

  sshd.makeKey('key')
  expect(await failure()).toContain('dev refused your key')
  sshd.makeKey('host-key')
  expect(await failure()).toContain('The host key of dev has changed')
  sshd.reachable = false
  expect(await failure()).toContain('dev cannot be reached')
})
