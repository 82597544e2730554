import { globSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { compare } from '../parity/compare.ts'
import type { Home } from '../parity/home.ts'
import type { Program } from '../parity/program.ts'
import { setUpCached } from '../support/cached-agents.ts'

const copilot: Program = {
  agent: 'copilot',
  command: ['copilot'],
  install: (box, { url }) => setUpCached(['copilot'], box, { url, asking: false, project: box.project }),
  carryOn: (id) => [`--resume=${id}`],
  ready: /\/ commands/,
  busy: /esc (to )?(cancel|interrupt|stop)/i,
  questions: [{ shows: 'Do you trust the files in this folder', trust: true, keys: ['Enter'] }],
  permission: { shows: /❯ 1\. Yes/, refuse: ['Escape'] },
  latestSession: (home) => basename(dirname(globSync(home.path('.copilot/session-state/*/events.jsonl'))[0])),
}

function commands(home: Home, name: string): string {
  const sessionStart = [{ type: 'command', bash: `touch ${home.marks}/hook` }]
  home.json(`${name}/.github/hooks/own.json`, { version: 1, hooks: { sessionStart } })
  home.mcpJson(name)
  return home.repository(name)
}

const runs = ['hook', 'server']

compare(copilot, [
  { name: 'a fresh clone', arrange: (home) => commands(home, 'clone'), terminal: { start: 'asks', ran: [] } },
  {
    name: 'a repository in a trusted folder',
    arrange: (home) => commands(home, 'project/clone'),
    terminal: { ran: runs, write: 'asked', shell: 'asked' },
  },
  {
    name: 'allowing all by default',
    arrange: (home) => home.json('.copilot/settings.json', { defaultPermissionMode: 'allow-all' }),
    terminal: { write: 'done' },
    note: 'copilot.defaultsIgnored',
  },
  { name: 'a session that ran with --allow-all', history: { args: ['--allow-all'] }, terminal: { write: 'done' } },
])
