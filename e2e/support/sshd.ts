/** Another machine: a real sshd on 127.0.0.1, whose sessions get a sandbox of their own, behind a relay that can fail. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { processesIn } from './processes.ts'
import type { Sandbox } from './sandbox.ts'

const quoted = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`

export type Sshd = Awaited<ReturnType<typeof startSshd>>

/** `delayMs` is added to each round trip. */
export async function startSshd(far: Sandbox, { delayMs = 0 } = {}) {
  const file = (name: string) => join(far.root, name)
  function makeKey(name: string, passphrase = '') {
    for (const ending of ['', '.pub']) rmSync(file(name + ending), { force: true })
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-C', '', '-f', file(name)])
  }
  function allowKey(passphrase = '') {
    makeKey('key', passphrase)
    writeFileSync(file('authorized'), readFileSync(file('key.pub')))
  }
  makeKey('host-key')
  allowKey()
  const variables = Object.entries({ ...far.env, SHELL: '' }).map(([name, value]) => quoted(`${name}=${value}`))
  writeFileSync(file('profile'), '')
  const enter = `cd ${far.home}; exec env -i ${variables.join(' ')} /bin/sh -c ". ${file('profile')}; $SSH_ORIGINAL_COMMAND"`
  writeFileSync(file('enter'), enter)
  writeFileSync(
    file('sshd_config'),
    `HostKey ${file('host-key')}
AuthorizedKeysFile ${file('authorized')}
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
SetEnv HOME=${far.home}
ForceCommand /bin/sh ${file('enter')}
`,
  )
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true })

  const sockets = new Set<Socket>()
  const sshd = {
    name: 'dev',
    /** While false, a connection is closed at once. */
    reachable: true,
    /** Bytes that have crossed, each way. */
    crossed: { there: 0, back: 0 },
    /** Cuts every link once this many bytes have gone there. */
    cutAt: Infinity,
    /** While true, nothing comes back. */
    isDeaf: false,
    makeKey,
    allowKey,
    setProfile: (script: string) => writeFileSync(file('profile'), script),
    cut: () => sockets.forEach((socket) => socket.destroy()),

    /** Gives a near sandbox an `ssh` that reads only its own config, which names this machine. */
    introduceTo(near: Sandbox, { known = true, names = ['dev'] } = {}) {
      const knownHosts = near.write(
        '.ssh/known_hosts',
        known ? `far ${readFileSync(file('host-key.pub'), 'utf8')}` : '',
      )
      const config = near.write(
        '.ssh/config',
        `Host ${names.join(' ')}
  HostName 127.0.0.1
  Port ${relay.address().port}
  User ${userInfo().username}
  HostKeyAlias far
  IdentityFile ${file('key')}
  IdentitiesOnly yes
  UserKnownHostsFile ${knownHosts}
  GlobalKnownHostsFile /dev/null
`,
      )
      chmodSync(near.write('../bin/ssh', `#!/bin/sh\nexec /usr/bin/ssh -F ${config} "$@"\n`), 0o755)
    },

    /** The host's process there, which works in its own folder. */
    hostPid: () =>
      processesIn(join(far.home, '.rejoin/run'))
        .map((entry) => Number.parseInt(entry))
        .find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('\0host\0')),

    async close() {
      relay.close()
      sshd.cut()
      const pid = sshd.hostPid()
      if (pid) process.kill(pid, 'SIGTERM')
      while (sshd.hostPid()) await new Promise((resolve) => setTimeout(resolve, 20))
    },
  }

  // As inetd would, so that no other port is opened.
  const relay = createServer({ noDelay: true }, (socket) => {
    if (!sshd.reachable) return void socket.destroy()
    const child = spawn('/usr/sbin/sshd', ['-i', '-f', file('sshd_config')], {
      env: {},
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    const later = (work: () => void) => (delayMs ? setTimeout(work, delayMs / 2) : work())
    sockets.add(socket)
    socket.on('data', (chunk) => {
      if ((sshd.crossed.there += chunk.length) < sshd.cutAt) return void later(() => child.stdin.write(chunk))
      sshd.cutAt = Infinity
      sshd.cut()
    })
    child.stdout.on('data', (chunk) => {
      sshd.crossed.back += chunk.length
      if (!sshd.isDeaf) later(() => socket.write(chunk))
    })
    socket.on('error', () => {}).on('close', () => later(() => child.stdin.end()))
    child.stdin.on('error', () => {})
    child.on('close', () => later(() => socket.end()))
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  return sshd
}
