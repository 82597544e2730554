import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import type { Sandbox } from './sandbox.ts'

/** One turn of the real `claude -p`, outside the app, in a new session or the one to `resume`. Gives the session's id. */
export async function runClaude(box: Sandbox, prompt: string, resume?: string): Promise<string> {
  const id = resume ?? randomUUID()
  const args = ['-p', prompt, resume ? '--resume' : '--session-id', id]
  const running = promisify(execFile)('claude', args, { cwd: box.project, env: box.env })
  running.child.stdin?.end()
  await running
  return id
}

/** One turn of the real `codex exec`, in a new session. */
export async function runCodex(box: Sandbox, prompt: string): Promise<void> {
  const running = promisify(execFile)('codex', ['exec', '--skip-git-repo-check', prompt], {
    cwd: box.project,
    env: box.env,
  })
  running.child.stdin?.end()
  await running
}
