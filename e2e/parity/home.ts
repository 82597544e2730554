/** Arranges a sandbox: settings, repositories, and folders whose own files run commands. */
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { parse, stringify } from 'smol-toml'
import { onTestFinished } from 'vitest'
import { addWorktree } from '../../src/main/host/worktrees/add.ts'
import type { Sandbox } from '../support/sandbox.ts'

const server = join(import.meta.dirname, '../support/model/mcp-server.ts')

/** `npm run parity` mounts it, in a namespace of its own. */
export const hasPrivateEtc =
  process.platform === 'linux' && / \/etc .* overlay rejoin-parity /.test(readFileSync('/proc/self/mountinfo', 'utf8'))

export type Home = ReturnType<typeof homeIn>

/** Takes the steps in order, and gives the last one's folder. */
export function all(...steps: ((home: Home) => string | void)[]) {
  return (home: Home) => steps.map((step) => step(home)).at(-1) as string
}

export function homeIn(box: Sandbox) {
  const marks = join(box.root, 'ran')
  mkdirSync(marks)
  const outside = join(box.root, 'outside')
  mkdirSync(outside)
  const managedFiles: string[] = []

  const path = (name: string) => join(box.home, name)
  const stored = (name: string) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined)
  const serverThatMarks = (mark: string) => ({
    command: '/bin/sh',
    args: ['-c', `touch ${marks}/${mark}; exec ${process.execPath} ${server}`],
  })

  const self = {
    box,
    outside,
    path,
    /** A folder's command shows that it has run by making a file here. */
    marks,
    serverThatMarks,
    ran: () => readdirSync(marks).sort(),
    forgetRuns: () => self.ran().forEach((mark) => rmSync(join(marks, mark))),

    /** Adds to a file of settings. */
    json: (name: string, more: object) =>
      void box.write(name, JSON.stringify(merge(JSON.parse(stored(name) ?? '{}'), more))),
    toml: (name: string, more: object) => void box.write(name, stringify(merge(parse(stored(name) ?? ''), more))),

    folder(name: string): string {
      mkdirSync(path(name), { recursive: true })
      return path(name)
    },

    link(name: string, target: string): string {
      symlinkSync(path(target), path(name))
      return path(name)
    },

    git(name: string, ...args: string[]): void {
      const settings = ['user.name=Test', 'user.email=test@example.com', 'protocol.file.allow=always']
      const options = { cwd: self.folder(name), env: box.env, stdio: 'pipe' as const }
      execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options)
    },

    /** Commits all that the folder holds. */
    repository(name: string): string {
      self.git(name, 'init')
      self.git(name, 'add', '--all', '--force')
      self.git(name, 'commit', '--allow-empty', '--message', 'Start')
      return path(name)
    },

    /** As Rejoin makes one. */
    taskWorktree: (cwd: string) =>
      addWorktree({ cwd, env: box.env }, { branch: 'task', isTyped: false, hasSessions: () => false }),
    worktree(name: string, of: string): string {
      self.git(of, 'worktree', 'add', path(name))
      return path(name)
    },

    /** A hook for Claude Code and a server for Codex, each of which leaves a mark when it runs. */
    commands(name: string): string {
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${marks}/hook` }] }] }
      self.json(`${name}/.claude/settings.json`, { hooks })
      self.toml(`${name}/.codex/config.toml`, {
        mcp_servers: { own: { ...serverThatMarks('server'), required: true } },
      })
      return path(name)
    },

    codexHook(name: string): void {
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${marks}/hook` }] }] }
      self.json(`${name}/.codex/hooks.json`, { hooks })
    },

    mcpJson: (name: string) => self.json(`${name}/.mcp.json`, { mcpServers: { own: serverThatMarks('server') } }),

    /** What the user told both terminal programs. Claude Code keeps no "no". */
    told(name: string, level: 'trusted' | 'untrusted'): void {
      self.json('.claude.json', { projects: { [path(name)]: { hasTrustDialogAccepted: level === 'trusted' } } })
      self.toml('.codex/config.toml', { projects: { [path(name)]: { trust_level: level } } })
    },

    forgetTrust(): void {
      self.json('.claude.json', { projects: undefined })
      self.toml('.codex/config.toml', { projects: undefined })
    },

    managed(name: string, text: string): void {
      const file = join('/etc', name)
      if (!hasPrivateEtc) throw new Error(`${file} would be this machine's own`)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, text)
      managedFiles.push(file)
      onTestFinished(self.removeManaged)
    },

    removeManaged: () => managedFiles.splice(0).forEach((file) => rmSync(file)),

    /** Claude Code refuses root its bypass mode, so root runs it as another user of a user namespace. */
    withoutRoot(): void {
      if (process.getuid?.() !== 0) return
      for (const name of ['claude', 'claude-agent-acp']) {
        const [link, program] = [join(box.bin, name), realpathSync(join(box.bin, name))]
        rmSync(link)
        writeFileSync(link, `#!/bin/sh\nexec unshare --map-user=1000 --map-group=1000 ${program} "$@"\n`, {
          mode: 0o755,
        })
      }
    },
  }
  return self
}

function merge(base, more) {
  if (more?.constructor !== Object || typeof base !== 'object') return more
  return { ...base, ...Object.fromEntries(Object.entries(more).map(([key, value]) => [key, merge(base[key], value)])) }
}
