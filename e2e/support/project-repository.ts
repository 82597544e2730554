/** A git repository in a sandbox, worked on as its user would. */
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Sandbox } from './sandbox.ts'

/** With `files`, they are its first commit. */
export function createRepository(box: Sandbox, files?: Record<string, string | Buffer>, root = box.project) {
  box.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n')
  const bytes = (args: string[], input?: Buffer | string) =>
    execFileSync('git', args, { cwd: root, env: box.env, input, stdio: 'pipe', maxBuffer: Infinity })
  const git = (...args: string[]) => bytes(args).toString().trimEnd()
  function write(contents: Record<string, string | Buffer>): void {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    }
  }
  function commit(contents: Record<string, string | Buffer> = {}): void {
    write(contents)
    git('add', '--all')
    git('commit', '--quiet', '--allow-empty', '--message=Work')
  }
  function hook(name: string, script: string): void {
    write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` })
    chmodSync(join(root, '.git/hooks', name), 0o755)
  }
  mkdirSync(root, { recursive: true })
  git('init', '--quiet', '--initial-branch=main', '--template=')
  if (files) commit(files)
  return { root, git, bytes, write, commit, hook }
}
