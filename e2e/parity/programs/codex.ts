import { readyForPrompt } from '../../support/terminal.ts'
import type { Home } from '../home.ts'
import type { Program } from '../program.ts'
import { logsIn } from './logs.ts'

/** Its reviewer has a log of its own. */
const latestLog = (home: Home) =>
  logsIn(home, '.codex/sessions/*/*/*/*.jsonl').find(({ rows }) => !rows[0]?.payload?.source?.subagent)

export const codex: Program = {
  agent: 'codex',
  command: ['codex', '--no-daemon'],
  carryOn: (id, fork) => [fork ? 'fork' : 'resume', id],
  ready: readyForPrompt,
  busy: /esc to interrupt/,
  questions: [
    { shows: 'Trust and continue', trust: true, keys: ['Enter'] },
    { shows: 'Open restricted', keys: ['Enter'] },
    { shows: 'Continue without trusting', keys: ['Escape'] },
  ],
  permission: { shows: /[❯›] 1\. Yes/, refuse: ['Escape'] },
  latestSession: (home) => latestLog(home)?.sessionId,
  loggedPolicy(home) {
    const turn = latestLog(home)?.rows.findLast((row) => row.type === 'turn_context')?.payload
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
  },
}
