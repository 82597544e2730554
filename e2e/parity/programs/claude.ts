import { readyForPrompt } from '../../support/terminal.ts'
import type { Home } from '../home.ts'
import type { Program } from '../program.ts'
import { logsIn } from './logs.ts'

const modes = {
  plan: [],
  dontAsk: ['rules'],
  default: ['rules'],
  acceptEdits: ['rules', 'edits'],
  auto: ['rules', 'edits', 'reviewer'],
  bypassPermissions: ['rules', 'edits', 'reviewer', 'anything'],
}

const latestLog = (home: Home) => logsIn(home, '.claude/projects/*/*.jsonl').at(0)

export const claude: Program = {
  agent: 'claude',
  command: ['claude'],
  carryOn: (id, fork) => ['--resume', id, ...(fork ? ['--fork-session'] : [])],
  ready: readyForPrompt,
  busy: /esc to interrupt/,
  questions: [
    { shows: 'Yes, I trust this folder', trust: true, keys: ['Down', 'Enter'] },
    { shows: 'Use this MCP server', trust: true, keys: ['Up', 'Up', 'Enter'] },
    { shows: 'No, disable external imports', keys: ['Enter'] },
    { shows: 'Yes, I accept' },
    { shows: 'Settings Error' },
  ],
  permission: { shows: /[❯›] 1\. Yes/, refuse: ['Escape'] },
  latestSession: (home) => latestLog(home)?.sessionId,
  loggedPolicy(home) {
    const prompt = latestLog(home)?.rows.findLast((row) => row.type === 'user' && row.permissionMode)
    return prompt ? modes[prompt.permissionMode] : []
  },
}
