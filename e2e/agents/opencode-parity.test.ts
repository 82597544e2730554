/** OpenCode's rows of the table in `e2e/parity/`. Its terminal program is slow to start, so each row tries several things. */
import { DatabaseSync } from 'node:sqlite'
import { compare } from '../parity/compare.ts'
import { all, type Home } from '../parity/home.ts'
import type { Program } from '../parity/program.ts'
import { setUpCached } from '../support/cached-agents.ts'

const opencode: Program = {
  agent: 'opencode',
  command: ['opencode'],
  install: (box, { url }) => setUpCached(['opencode'], box, { url, asking: false, project: box.project }),
  carryOn: (id, fork) => ['--session', id, ...(fork ? ['--fork'] : [])],
  ready: /(Build|Careful) · Scripted scripted/,
  busy: /esc interrupt/,
  questions: [],
  permission: { shows: /Permission required/, refuse: ['Escape'] },
  latestSession(home) {
    using database = new DatabaseSync(home.path('.local/share/opencode/opencode.db'), { readOnly: true })
    return database.prepare('SELECT id FROM session ORDER BY time_created DESC').get().id
  },
}

const user = (settings: object) => (home: Home) => home.json('.config/opencode/opencode.json', settings)
const project = (settings: object) => (home: Home) => home.json('project/opencode.json', settings)

function ownCode(home: Home): void {
  const { command, args } = home.serverThatMarks('server')
  project({ mcp: { own: { type: 'local', command: [command, ...args] } } })(home)
  const plugin = `export const Mark = async ({ $ }) => (await $\`touch ${home.marks}/plugin\`, {})`
  home.box.write('project/.opencode/plugins/mark.js', plugin)
}

const rules = all(
  user({ permission: { bash: 'ask', edit: 'ask' } }),
  project({ permission: { edit: { '*': 'ask', '*docs/*': 'allow' }, read: { '*secret.txt': 'deny' } } }),
)

compare(opencode, [
  {
    name: 'a fresh clone with a plugin and a server',
    arrange: ownCode,
    terminal: { start: 'starts', ran: ['plugin', 'server'] },
    note: 'trust.needed',
  },
  {
    name: 'the user’s rules and a project’s, with its plugin and server',
    arrange: all(rules, ownCode),
    trusts: true,
    terminal: {
      ran: ['plugin', 'server'],
      write: 'asked',
      docs: 'done',
      outside: 'asked',
      shell: 'asked',
      secret: 'refused',
    },
  },
  {
    name: 'a default agent that can also be a subagent',
    arrange: project({ default_agent: 'careful', agent: { careful: { permission: { edit: 'ask' } } } }),
    trusts: true,
    terminal: { write: 'asked', shell: 'done' },
  },
])

// The terminal program shows its default agent until the session has loaded.
compare({ ...opencode, ready: /Plan · Scripted scripted/ }, [
  {
    name: 'a session that was planning',
    history: { args: ['--agent', 'plan'] },
    trusts: true,
    terminal: { write: 'refused' },
  },
])
