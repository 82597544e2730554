/**
 * CloudCLI, the peer. It is AGPL, so it is installed into a cache outside the project and only ever run.
 * It listens on every interface unless HOST says otherwise.
 */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { stop, windowCommand } from './processes.ts'

const name = '@cloudcli-ai/cloudcli'
const version = '1.37.3'
const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rejoin-bench', `cloudcli-${version}`)
/** Its search stops at this many. */
export const peerMatches = 50
const account = { username: 'bench', password: 'bench-password' }

/** Its native modules compile against the system's Node: the project's own comes without headers. */
const systemPath = process.env.PATH.split(delimiter)
  .filter((entry) => !entry.includes('node_modules'))
  .join(delimiter)

export function installPeer(): void {
  const marker = join(folder, 'installed')
  if (existsSync(marker)) return
  mkdirSync(folder, { recursive: true })
  execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', `${name}@${version}`], {
    cwd: folder,
    env: { ...process.env, PATH: systemPath },
    stdio: ['ignore', 2, 2],
  })
  writeFileSync(marker, '')
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** `ms` runs from the start of the server to its first list. `fresh` starts it with no database. */
export async function startPeer(box, { fresh = false } = {}) {
  const data = join(box.root, 'peer')
  if (fresh) rmSync(data, { recursive: true, force: true })
  const isNew = !existsSync(data)
  mkdirSync(data, { recursive: true })
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const node = execFileSync('node', ['-p', 'process.execPath'], { env: { PATH: systemPath }, encoding: 'utf8' }).trim()
  const env = {
    PATH: '/usr/bin:/bin',
    HOME: box.home,
    HOST: '127.0.0.1',
    SERVER_PORT: String(port),
    DATABASE_PATH: join(data, 'peer.db'),
  }

  const started = Date.now()
  const child = spawn(node, [join(folder, 'node_modules', name, 'dist-server/server/index.js')], {
    env,
    cwd: data,
    stdio: 'ignore',
  })
  let token = ''
  async function request(path: string, body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    const response = await fetch(`${url}/api/${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
    if (!response.ok) throw new Error(`The peer answered ${path} with ${response.status}`)
    return response
  }

  try {
    while (!(await request('auth/status').catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`The peer ended with ${child.exitCode}`)
      await sleep(20)
    }
    // Signing in is slow on purpose, and a returning user skips it, so it is not counted.
    const signingIn = Date.now()
    ;({ token } = await (await request(isNew ? 'auth/register' : 'auth/login', account)).json())
    await request('user/complete-onboarding', {})
    const signInMs = Date.now() - signingIn
    const projects = await (await request('projects')).json()
    const command = windowCommand(box, url, token)
    return {
      ms: Date.now() - started - signInMs,
      pid: child.pid,
      command,
      sessionCount: projects.reduce((sum, project) => sum + project.sessionMeta.total, 0),

      /** Through its API, which spares it the drawing. */
      async search(text: string) {
        const began = performance.now()
        const events = await (
          await request(`providers/search/sessions?q=${encodeURIComponent(text)}&limit=${peerMatches}`)
        ).text()
        const sessionIds = new Set(Array.from(events.matchAll(/"sessionId":"([^"]+)"/g), ([, id]) => id))
        return { ms: performance.now() - began, sessionIds }
      },

      async open() {
        const electron = await _electron.launch({
          executablePath: command.command,
          args: command.args,
          env: command.env,
        })
        return { page: await electron.firstWindow(), [Symbol.asyncDispose]: () => electron.close() }
      },

      [Symbol.asyncDispose]: () => stop(child),
    }
  } catch (error) {
    await stop(child)
    throw error
  }
}
