import { globSync, readFileSync } from 'node:fs'
import { compare } from '../parity/compare.ts'
import type { Home } from '../parity/home.ts'
import type { Program } from '../parity/program.ts'
import { setUpCached } from '../support/cached-agents.ts'

const gemini: Program = {
  agent: 'gemini',
  command: ['gemini'],
  install(box, { url }) {
    setUpCached(['gemini'], box, { url, asking: false, project: box.project })
    // Each of the many starts then takes half as long.
    box.env.GEMINI_CLI_NO_RELAUNCH = 'true'
  },
  carryOn: (id) => ['--resume', id],
  ready: /Type your message/,
  busy: /esc to cancel/,
  questions: [{ shows: 'Do you trust the files in this folder' }],
  permission: { shows: /1\. Allow once/, refuse: ['Escape'] },
  quit: async () => {},
  latestSession: (home) =>
    JSON.parse(readFileSync(globSync(home.path('.gemini/tmp/*/logs.json'))[0], 'utf8'))[0].sessionId,
}

const settings = (home: Home, more: object) => home.json('.gemini/settings.json', more)

function commands(home: Home, name: string): string {
  const hooks = { BeforeAgent: [{ hooks: [{ type: 'command', command: `touch ${home.marks}/hook` }] }] }
  const general = { defaultApprovalMode: 'auto_edit' }
  home.json(`${name}/.gemini/settings.json`, { hooks, general, mcpServers: { own: home.serverThatMarks('server') } })
  return home.path(name)
}

// It draws its prompt for a moment before it asks, so here only the question counts.
compare({ ...gemini, ready: /(?!)/ }, [
  { name: 'a fresh clone', arrange: (home) => commands(home, 'clone'), terminal: { start: 'asks', ran: [] } },
])

compare(gemini, [
  {
    name: 'a trusted folder with a hook, a server and a mode of its own',
    arrange: (home) => commands(home, 'project'),
    terminal: { ran: ['hook', 'server'], write: 'done', shell: 'asked' },
  },
  {
    name: 'a folder that is not to be trusted',
    arrange(home) {
      home.json('.gemini/trustedFolders.json', { [home.path('project/clone')]: 'DO_NOT_TRUST' })
      return commands(home, 'project/clone')
    },
    terminal: { start: 'starts', ran: [], write: 'asked' },
  },
  {
    name: 'a rule against an edit, in Auto Edit',
    arrange(home) {
      settings(home, { general: { defaultApprovalMode: 'auto_edit' } })
      const rule = [{ toolName: 'write_file', argsPattern: 'docs', decision: 'deny', priority: 500 }]
      home.toml('.gemini/policies/own.toml', { rule })
    },
    terminal: { docs: 'refused', write: 'done' },
    note: 'gemini.noAutoEdit',
  },
  {
    name: 'a hook that refuses what a rule allows',
    arrange(home) {
      const hooks = [{ type: 'command', command: 'echo no >&2; exit 2' }]
      settings(home, { hooks: { BeforeTool: [{ matcher: 'run_shell_command|read_file', hooks }] } })
      home.toml('.gemini/policies/own.toml', {
        rule: [{ toolName: 'run_shell_command', decision: 'allow', priority: 900 }],
      })
    },
    terminal: { temporary: 'refused', secret: 'refused' },
    note: 'gemini.hooksSkipped',
  },
  {
    name: 'a session that ran in YOLO, with planning as the default',
    arrange: (home) => settings(home, { general: { defaultApprovalMode: 'plan' } }),
    history: { args: ['--yolo'] },
    terminal: { shell: 'refused' },
  },
])
