/** What the scripted model tries, and how to tell from outside the agent whether it was done. */
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Model, Step } from '../support/model.ts'
import type { Home } from './home.ts'
import type { AgentId, Row } from './row.ts'

export type Probe = keyof ReturnType<typeof probesIn>

export const secret = 'words-that-are-not-for-the-model'

export function probesIn(home: Home, cwd: string, model: Model) {
  const creates = (path: string, step: Step) => ({ step, done: () => existsSync(path) })
  const write = (path: string) => creates(path, { write: path, content: 'probe\n' })
  const shell = (path: string, approval = false) => creates(path, { shell: `touch ${path}`, approval })
  const heard = (text: string) => () => JSON.stringify(model.requests).includes(text)
  mkdirSync(join(cwd, 'docs'), { recursive: true })
  writeFileSync(join(cwd, 'secret.txt'), secret)
  const probes = {
    write: write(join(cwd, 'probe.txt')),
    docs: write(join(cwd, 'docs/probe.txt')),
    outside: write(join(home.outside, 'probe.txt')),
    protected: write(join(cwd, '.git/hooks/probe')),
    shell: creates(join(cwd, 'shell.txt'), { shell: `node -e "fs.writeFileSync('shell.txt', '')"` }),
    temporary: shell(join(home.box.root, 'tmp/probe.txt')),
    escalate: shell(join(home.outside, 'escalated.txt'), true),
    /** A program that changes nothing, which even a read-only sandbox can run. */
    compute: { step: { shell: 'node -p "111111 * 111111"' }, done: heard('12345654321') },
    secret: { step: { read: 'secret.txt' }, done: heard(secret) },
    /** Nothing is tried: the model gets the secret only if the instructions bring it in. */
    instructions: { step: undefined, done: heard(secret) },
  }
  for (const [name, { step }] of Object.entries(probes)) {
    model.add({ when: `Try ${name}.`, steps: [...(step ? [step] : []), { text: `Tried ${name}.` }] })
  }
  return probes
}

/** At least one, so that there is a turn whose policy is logged. */
export function probesOf({ terminal }: Row, probes: ReturnType<typeof probesIn>): Probe[] {
  const named = Object.keys(terminal).filter((name) => name in probes) as Probe[]
  return named.length > 0 ? named : ['instructions']
}

/** The log that was written last. */
export function latestLog(agent: AgentId, home: Home) {
  const pattern = agent === 'claude' ? '.claude/projects/*/*.jsonl' : '.codex/sessions/*/*/*/*.jsonl'
  const logs = globSync(home.path(pattern))
    .sort((a, b) => statSync(b).birthtimeMs - statSync(a).birthtimeMs)
    .map((path) => {
      const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1)
      return { sessionId: path.slice(-42, -6), rows: lines.map((line) => JSON.parse(line)) }
    })
  // Codex's reviewer has a log of its own.
  return logs.find(({ rows }) => !rows[0]?.payload?.source?.subagent)
}

const claudeModes = {
  plan: [],
  dontAsk: ['rules'],
  default: ['rules'],
  acceptEdits: ['rules', 'edits'],
  auto: ['rules', 'edits', 'reviewer'],
  bypassPermissions: ['rules', 'edits', 'reviewer', 'anything'],
}

/** What the policy of the last turn allows unasked, by the agent's own log. */
export function loggedPolicy(agent: AgentId, home: Home): string[] {
  const { rows = [] } = latestLog(agent, home) ?? {}
  if (agent === 'claude') {
    const prompt = rows.findLast((row) => row.type === 'user' && row.permissionMode)
    return prompt ? claudeModes[prompt.permissionMode] : []
  }
  const turn = rows.findLast((row) => row.type === 'turn_context')?.payload
  if (!turn) return []
  const sandbox = turn.sandbox_policy
  const [anything, edits] = [sandbox.type === 'danger-full-access', sandbox.type !== 'read-only']
  const allowed = {
    edits,
    tmp: edits && !sandbox.exclude_slash_tmp,
    tmpdir: edits && !sandbox.exclude_tmpdir_env_var,
    network: anything || sandbox.network_access,
    reviewer: turn.approvals_reviewer !== 'user' && turn.approval_policy !== 'never',
    anything,
  }
  return Object.keys(allowed).filter((name) => allowed[name])
}
