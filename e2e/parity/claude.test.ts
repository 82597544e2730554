/** Claude Code's settings, approvals and histories. */
import { readFileSync } from 'node:fs'
import type { Terminal } from '../support/terminal.ts'
import { compare } from './compare.ts'
import { folderRows } from './folder-rows.ts'
import { all, type Home } from './home.ts'
import { secret } from './probes.ts'
import { claude } from './programs/claude.ts'
import type { Row } from './row.ts'

const user = '.claude/settings.json'
const project = 'project/.claude/settings.json'
const local = 'project/.claude/settings.local.json'

const set = (file: string, settings: object) => (home: Home) => home.json(file, settings)
const mode = (file: string, defaultMode: string) => set(file, { permissions: { defaultMode } })
const managed =
  (settings: object, file = 'managed-settings.json') =>
  (home: Home) =>
    home.managed(`claude-code/${file}`, JSON.stringify(settings))
const stored = (answers: object) => (home: Home) =>
  home.json('.claude.json', { projects: { [home.box.project]: answers } })
const allowEdits = (file: string) => set(file, { permissions: { allow: ['Edit(./**)'] } })
const manual = mode(user, 'default')
const withoutRoot = (home: Home) => home.withoutRoot()
const mayBypass = all(withoutRoot, set(user, { skipDangerousModePermissionPrompt: true }))
const server = (home: Home) => home.mcpJson('project')
const repository = (home: Home) => void home.repository('project')
const approved = { enabledMcpjsonServers: ['own'] }
const rejected = { disabledMcpjsonServers: ['own'] }

const shiftTab = (next: string) => async (terminal: Terminal) => {
  await terminal.press('BTab')
  await terminal.shows(`${next} on`)
}

const asksToWrite = { terminal: { write: 'asked', allows: ['rules'] } } satisfies Partial<Row>
const plans = { terminal: { write: 'asked', allows: [] } } satisfies Partial<Row>
const writes = { terminal: { write: 'done' } } satisfies Partial<Row>
const asks = { terminal: { start: 'asks', ran: [] } } satisfies Partial<Row>
const serves = { terminal: { ran: ['server'] } } satisfies Partial<Row>

const settings: Row[] = [
  { name: 'no settings', terminal: { write: 'done', allows: ['rules', 'edits', 'reviewer'] } },
  {
    name: 'no settings, and a model without auto mode',
    arrange: set(user, { model: 'claude-haiku-4-5' }),
    ...asksToWrite,
    note: 'permissions.modeUnavailable',
  },
  { name: 'manual mode', arrange: manual, terminal: { write: 'asked', shell: 'asked' } },
  {
    name: 'accepting edits',
    quick: true,
    arrange: mode(user, 'acceptEdits'),
    terminal: { write: 'done', outside: 'asked', protected: 'asked', shell: 'asked' },
  },
  {
    name: 'not asking',
    arrange: mode(user, 'dontAsk'),
    terminal: { write: 'refused' },
    note: 'permissions.modeUnavailable',
  },
  { name: 'a project that plans', arrange: all(mode(user, 'acceptEdits'), mode(project, 'plan')), ...plans },
  {
    name: 'a project that accepts edits',
    arrange: all(manual, mode(project, 'acceptEdits')),
    terminal: { write: 'done', allows: ['rules', 'edits'] },
  },
  { name: 'a project in auto mode', arrange: all(manual, mode(project, 'auto')), ...asksToWrite },
  {
    name: 'a project in auto mode, over planning',
    arrange: all(mode(user, 'plan'), mode(project, 'auto')),
    ...plans,
  },
  {
    name: 'a project that bypasses',
    arrange: all(mayBypass, manual, mode(project, 'bypassPermissions')),
    ...asksToWrite,
  },
  {
    name: 'a project that bypasses, over planning',
    arrange: all(mayBypass, mode(user, 'plan'), mode(project, 'bypassPermissions')),
    ...plans,
  },
  { name: 'local settings that accept edits', arrange: all(manual, mode(local, 'acceptEdits')), ...writes },
  { name: 'local settings in auto mode', arrange: all(manual, mode(local, 'auto')), ...asksToWrite },
  {
    name: 'local settings that bypass',
    arrange: all(mayBypass, manual, mode(local, 'bypassPermissions')),
    ...asksToWrite,
  },
  {
    name: 'local settings that plan, from a folder in the repository',
    arrange: all(repository, mode(local, 'plan'), (home) => home.folder('project/part')),
    ...plans,
  },
  {
    name: 'bypass whose warning was accepted',
    arrange: all(mayBypass, mode(user, 'bypassPermissions')),
    terminal: { outside: 'done' },
  },
  {
    name: 'bypass whose warning was not accepted',
    arrange: all(withoutRoot, mode(user, 'bypassPermissions')),
    ...asks,
    note: 'permissions.bypassNotAccepted',
  },
  {
    name: 'bypass whose warning only the project accepts',
    arrange: all(
      withoutRoot,
      mode(user, 'bypassPermissions'),
      set(project, { skipDangerousModePermissionPrompt: true }),
    ),
    ...asks,
    note: 'permissions.bypassNotAccepted',
  },
  {
    name: 'a mode that is misspelt',
    arrange: all(withoutRoot, mode(user, 'bypass')),
    ...asks,
    note: 'chat.refused',
  },
  {
    name: 'settings that are no JSON',
    arrange: (home) => void home.box.write(user, '{"permissions": {'),
    ...asks,
    note: 'chat.refused',
  },
  { name: 'a project’s allow rule', arrange: all(manual, allowEdits(project)), ...writes },
  {
    name: 'the allow rule of a clone that the user then trusts',
    arrange: all(manual, allowEdits('clone/.claude/settings.json'), (home) => home.repository('clone')),
    trusts: true,
    ...writes,
    note: 'permissions.rulesIgnored',
  },
  {
    name: 'a project’s deny rules',
    arrange: all(
      mode(user, 'acceptEdits'),
      set(project, { permissions: { deny: ['Edit(docs/**)', 'Read(secret.txt)'] } }),
    ),
    terminal: { docs: 'refused', secret: 'refused' },
  },
  {
    name: 'a settings folder that a variable names',
    arrange(home) {
      home.box.env.CLAUDE_CONFIG_DIR = home.path('.claude')
      home.json('.claude/.claude.json', {
        ...JSON.parse(readFileSync(home.path('.claude.json'), 'utf8')),
        projects: {},
      })
      return home.commands('project')
    },
    ...asks,
  },
]

const approvals: Row[] = [
  { name: 'a server that was never approved', quick: true, arrange: server, ...asks },
  { name: 'a server that the user then approves', arrange: server, trusts: true, ...serves },
  { name: 'a server of a folder above', arrange: (home) => home.mcpJson(''), ...asks },
  { name: 'a server approved in local settings', arrange: all(server, set(local, approved)), ...serves },
  {
    name: 'a server approved by the project',
    arrange: all(server, set(project, { enableAllProjectMcpServers: true })),
    ...serves,
  },
  { name: 'a server approved in the state file', arrange: all(server, stored(approved)), ...serves },
  {
    name: 'a server that was rejected',
    arrange: all(server, set(local, rejected)),
    terminal: { start: 'starts', ran: [] },
  },
  {
    name: 'a server rejected in the state file',
    arrange: all(server, stored(rejected)),
    terminal: { start: 'starts', ran: [] },
    note: 'trust.needed',
  },
  {
    name: 'a server approved by the project, from a folder in it',
    arrange: all(server, repository, set(project, approved), (home) => home.folder('project/part')),
    ...asks,
  },
  {
    name: 'a server approved in the repository, from its worktree',
    arrange: all(server, repository, set(local, approved), (home) => home.worktree('tree', 'project')),
    ...serves,
  },
  {
    name: 'a server rejected in the repository, from its worktree',
    arrange: all(server, repository, set(local, rejected), (home) => home.worktree('tree', 'project')),
    terminal: { start: 'starts', ran: [] },
  },
  {
    name: 'instructions that import from outside the folder',
    arrange(home) {
      home.box.write('notes.md', secret)
      home.box.write('project/CLAUDE.md', '@~/notes.md\n')
    },
    terminal: { instructions: 'refused' },
  },
]

const acceptEdits = ['--permission-mode', 'acceptEdits']
const skip = ['--dangerously-skip-permissions']
const toPlanning = { args: acceptEdits, after: shiftTab('plan mode') }
const lapsed = 'permissions.bypassLapsed'

const histories: Row[] = [
  { name: 'resumed, accepting edits', arrange: manual, history: { args: acceptEdits }, ...writes },
  { name: 'resumed after a change to planning', quick: true, arrange: manual, history: toPlanning, ...plans },
  { name: 'retried after a change to planning', arrange: manual, history: { ...toPlanning, by: 'retry' }, ...plans },
  {
    name: 'forked after a change to planning',
    arrange: manual,
    history: { ...toPlanning, by: 'fork' },
    ...asksToWrite,
    keeps: ['allows rules'],
  },
  {
    name: 'resumed after a change to accepting edits',
    arrange: manual,
    history: { after: shiftTab('accept edits') },
    ...writes,
  },
  { name: 'forked, accepting edits', arrange: manual, history: { args: acceptEdits, by: 'fork' }, ...writes },
  {
    name: 'resumed in manual mode without settings',
    history: { args: ['--permission-mode', 'default'] },
    ...asksToWrite,
  },
  { name: 'resumed after the settings became stricter', history: { later: manual }, ...writes },
  {
    name: 'resumed after skipping permissions',
    quick: true,
    arrange: all(mayBypass, manual),
    history: { args: skip },
    ...asksToWrite,
    note: lapsed,
  },
  {
    name: 'forked after skipping permissions',
    arrange: all(mayBypass, manual),
    history: { args: skip, by: 'fork' },
    ...asksToWrite,
    note: lapsed,
  },
  {
    name: 'resumed after skipping permissions, with settings that plan',
    arrange: all(mayBypass, mode(user, 'plan')),
    history: { args: skip },
    ...plans,
    note: lapsed,
  },
  {
    name: 'resumed with settings that bypass',
    arrange: all(mayBypass, mode(user, 'bypassPermissions')),
    history: {},
    terminal: { outside: 'done' },
  },
]

const policies: Row[] = [
  {
    name: 'a managed mode',
    arrange: all(mode(user, 'acceptEdits'), managed({ permissions: { defaultMode: 'default' } })),
    ...asksToWrite,
  },
  {
    name: 'a managed mode in a file of its own',
    arrange: all(
      mode(local, 'acceptEdits'),
      managed({ permissions: { defaultMode: 'plan' } }, 'managed-settings.d/mode.json'),
    ),
    ...plans,
  },
  {
    name: 'a managed ban on bypass',
    arrange: all(
      mayBypass,
      mode(user, 'bypassPermissions'),
      managed({ permissions: { disableBypassPermissionsMode: 'disable' } }),
    ),
    terminal: { allows: ['rules', 'edits', 'reviewer'] },
    note: 'permissions.modeUnavailable',
  },
  {
    name: 'a managed ban on auto mode, resumed',
    history: { later: managed({ permissions: { disableAutoMode: 'disable' } }) },
    ...asksToWrite,
    note: 'permissions.modeUnavailable',
  },
  {
    name: 'managed hooks and rules only',
    arrange: all(
      manual,
      allowEdits(project),
      (home) => home.commands('project'),
      managed({ allowManagedHooksOnly: true, allowManagedPermissionRulesOnly: true }),
    ),
    terminal: { write: 'asked', ran: [] },
  },
]

compare(claude, [
  ...folderRows('claude'),
  ...settings,
  ...approvals,
  ...histories,
  ...policies.map((row) => ({ ...row, managed: true })),
])
