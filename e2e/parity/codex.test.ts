/** Codex's settings, profiles and histories. */
import type { Terminal } from '../support/terminal.ts'
import { account } from './codex-account.ts'
import { compare } from './compare.ts'
import { folderRows } from './folder-rows.ts'
import { all, type Home } from './home.ts'
import { codex } from './programs/codex.ts'
import type { Row } from './row.ts'

const user = (config: object) => (home: Home) => home.toml('.codex/config.toml', config)
const project = (config: object) => (home: Home) => home.toml('project/.codex/config.toml', config)
const managed = (name: string, text: string) => (home: Home) => home.managed(`codex/${name}`, text)
const workspace = (table: object) => user({ sandbox_mode: 'workspace-write', sandbox_workspace_write: table })

const readOnly = { sandbox_mode: 'read-only' }
const free = { sandbox_mode: 'danger-full-access', approval_policy: 'never' }
const reviewer = { approvals_reviewer: 'auto_review' }
const noTemporary = workspace({ exclude_slash_tmp: true, exclude_tmpdir_env_var: true })
const permissions = {
  guarded: { extends: ':workspace', filesystem: { ':workspace_roots': { docs: 'read', 'secret.txt': 'deny' } } },
}
const guarded = { default_permissions: 'guarded', permissions }

function distrusted(home: Home): string {
  home.commands('clone')
  home.told('clone', 'untrusted')
  return home.repository('clone')
}

const asksToWrite = { terminal: { write: 'asked' } } satisfies Partial<Row>
const inWorkspace = {
  terminal: { write: 'done', allows: ['edits', 'tmp', 'tmpdir'] },
} satisfies Partial<Row>
const guardsDocs = { terminal: { write: 'done', docs: 'asked' } } satisfies Partial<Row>
const restricted = {
  terminal: { write: 'asked', compute: 'asked', ran: [] },
  note: 'permissions.noCommands',
} satisfies Partial<Row>

const settings: Row[] = [
  {
    name: 'no settings',
    quick: true,
    terminal: { ...inWorkspace.terminal, outside: 'asked', protected: 'asked', escalate: 'asked' },
  },
  {
    name: 'no settings, outside any project',
    arrange: (home) => home.folder('empty'),
    terminal: { write: 'done', compute: 'done', outside: 'refused' },
  },
  { name: 'read-only', arrange: user(readOnly), terminal: { write: 'asked', shell: 'refused' } },
  { name: 'full access', arrange: user(free), terminal: { outside: 'done' } },
  {
    name: 'full access that asks',
    arrange: user({ sandbox_mode: 'danger-full-access' }),
    terminal: { outside: 'done' },
    note: 'permissions.fullAccessAsks',
  },
  {
    name: 'a model as reviewer',
    arrange: user(reviewer),
    terminal: { allows: ['edits', 'tmp', 'tmpdir', 'reviewer'] },
  },
  {
    name: 'a model as reviewer, never asking',
    arrange: user({ ...reviewer, approval_policy: 'never' }),
    terminal: { ...inWorkspace.terminal, outside: 'refused' },
  },
  {
    name: 'a model as reviewer, read-only',
    arrange: user({ ...reviewer, ...readOnly }),
    terminal: { allows: ['reviewer'] },
    note: 'permissions.youReview',
  },
  {
    name: 'a policy that Codex has retired',
    arrange: user({ approval_policy: 'untrusted' }),
    terminal: { start: 'fails' },
    note: 'chat.refused',
  },
  {
    name: 'a profile of the retired kind',
    arrange: user({ profile: 'safe', profiles: { safe: readOnly } }),
    terminal: { start: 'fails' },
    note: 'chat.signedOut',
  },
  {
    name: 'no writes to temporary folders',
    arrange: noTemporary,
    terminal: { write: 'done', temporary: 'refused' },
    note: 'permissions.temporaryExcluded',
  },
  {
    name: 'the network and another folder',
    arrange: (home) => workspace({ network_access: true, writable_roots: [home.outside] })(home),
    terminal: { write: 'done', outside: 'done' },
    note: 'permissions.workspaceNarrower',
  },
  { name: 'a built-in profile', arrange: user({ default_permissions: ':read-only' }), ...asksToWrite },
  {
    name: 'a built-in profile beside a sandbox',
    arrange: user({ default_permissions: ':workspace', ...readOnly }),
    ...inWorkspace,
  },
  { name: 'a named profile', arrange: user(guarded), terminal: { ...guardsDocs.terminal, secret: 'refused' } },
  { name: 'a project that is read-only', arrange: all(user(free), project(readOnly)), terminal: { write: 'refused' } },
  {
    name: 'a project that is read-only over a profile',
    arrange: all(user(guarded), project(readOnly)),
    ...asksToWrite,
  },
  { name: 'a project with a profile', arrange: project(guarded), ...guardsDocs },
  {
    name: 'a clone with a profile, which the user then trusts',
    arrange: all(
      (home) => home.toml('clone/.codex/config.toml', guarded),
      (home) => home.repository('clone'),
    ),
    trusts: true,
    ...guardsDocs,
  },
  {
    name: 'a project with full access',
    arrange: project(free),
    terminal: { outside: 'done' },
    note: 'permissions.projectLoosens',
  },
  {
    name: 'a project’s hook that was never reviewed',
    arrange: (home) => home.codexHook('project'),
    terminal: { start: 'starts', ran: [] },
  },
  {
    name: 'the adapter’s own variable',
    arrange: (home) => void (home.box.env.INITIAL_AGENT_MODE = 'agent-full-access'),
    terminal: { outside: 'asked' },
    note: 'permissions.variableIgnored',
  },
]

const untrusted: Row[] = [
  {
    name: 'an untrusted repository',
    arrange: distrusted,
    ...restricted,
    terminal: { ...restricted.terminal, secret: 'asked' },
  },
  {
    name: 'an untrusted repository, asking on request',
    arrange: all(user({ approval_policy: 'on-request' }), distrusted),
    terminal: { write: 'done', compute: 'done', ran: [] },
  },
  { name: 'an untrusted repository, with a profile', arrange: all(user(guarded), distrusted), ...restricted },
  {
    name: 'a link to an untrusted repository',
    arrange: all(distrusted, (home) => home.link('link', 'clone')),
    ...restricted,
  },
  {
    name: 'Rejoin’s worktree of an untrusted repository',
    quick: true,
    arrange: (home) => home.taskWorktree(distrusted(home)),
    ...restricted,
  },
  {
    name: 'a folder in an untrusted repository',
    arrange: all(distrusted, (home) => home.commands('clone/part')),
    ...restricted,
  },
  {
    name: 'a folder in an untrusted folder',
    arrange: all(
      (home) => home.told('plain', 'untrusted'),
      (home) => home.folder('plain/part'),
    ),
    ...inWorkspace,
  },
  { name: 'resumed in an untrusted repository', arrange: distrusted, history: {}, ...restricted },
]

const noSandbox = ['--dangerously-bypass-approvals-and-sandbox']

async function chooseToBeAsked(terminal: Terminal): Promise<void> {
  await terminal.send('/permissions')
  await terminal.shows('1. Ask for approval')
  await terminal.press('1')
  await terminal.shows('Permission selection requested')
}

const histories: Row[] = [
  { name: 'resumed with no settings', history: {}, ...inWorkspace },
  { name: 'resumed after a read-only run', history: { args: ['--sandbox', 'read-only'] }, ...asksToWrite },
  { name: 'resumed after a run without a sandbox', history: { args: noSandbox }, terminal: { outside: 'done' } },
  {
    name: 'forked after a run without a sandbox',
    history: { args: noSandbox, by: 'fork' },
    terminal: { outside: 'asked' },
  },
  {
    name: 'resumed after a change to being asked',
    history: { args: noSandbox, after: chooseToBeAsked },
    terminal: { outside: 'asked' },
  },
  { name: 'resumed after the settings became read-only', history: { later: user(readOnly) }, ...inWorkspace },
  {
    name: 'forked after the settings became read-only',
    history: { later: user(readOnly), by: 'fork' },
    ...asksToWrite,
  },
  {
    name: 'forked after the settings got a profile',
    history: { later: user(guarded), by: 'fork' },
    ...guardsDocs,
    note: 'permissions.modeUnknown',
  },
  { name: 'resumed with a named profile', quick: true, arrange: user(guarded), history: {}, ...guardsDocs },
  { name: 'forked with a named profile', arrange: user(guarded), history: { by: 'fork' }, ...guardsDocs },
  { name: 'retried with a named profile', arrange: user(guarded), history: { by: 'retry' }, ...guardsDocs },
  {
    name: 'resumed with a profile that was chosen for the run',
    arrange: user({ default_permissions: ':workspace', permissions }),
    history: { args: ['-c', 'default_permissions="guarded"'] },
    ...guardsDocs,
  },
  {
    name: 'resumed with a profile, after the settings got a reviewer',
    arrange: user(guarded),
    history: { later: user(reviewer) },
    terminal: { write: 'done', secret: 'refused' },
    note: 'permissions.modeUnknown',
  },
  {
    name: 'resumed with no writes to temporary folders',
    arrange: noTemporary,
    history: {},
    terminal: { temporary: 'refused' },
    note: 'permissions.temporaryExcluded',
  },
]

const policies: Row[] = [
  { name: 'system settings', arrange: managed('config.toml', 'sandbox_mode = "read-only"'), ...asksToWrite },
  {
    name: 'managed settings',
    arrange: all(
      user(free),
      managed('managed_config.toml', 'sandbox_mode = "read-only"\napproval_policy = "on-request"'),
    ),
    ...asksToWrite,
  },
  {
    name: 'a required sandbox',
    arrange: managed('requirements.toml', 'allowed_sandbox_modes = ["read-only"]'),
    ...asksToWrite,
  },
  {
    name: 'a required sandbox over full access',
    arrange: all(
      user({ sandbox_mode: 'danger-full-access' }),
      managed('requirements.toml', 'allowed_sandbox_modes = ["read-only", "workspace-write"]'),
    ),
    ...asksToWrite,
  },
  {
    name: 'a required profile',
    arrange: managed(
      'requirements.toml',
      'default_permissions = ":read-only"\n[allowed_permission_profiles]\n":read-only" = true\n":workspace" = true',
    ),
    ...asksToWrite,
  },
  {
    name: 'a required policy',
    arrange: managed('requirements.toml', 'allowed_approval_policies = ["untrusted", "on-request"]'),
    terminal: { write: 'done' },
  },
  {
    name: 'a required policy that asks for every command',
    arrange: managed('requirements.toml', 'allowed_approval_policies = ["untrusted"]'),
    ...restricted,
  },
]

const accounts: Row[] = [
  {
    name: 'an account that is read-only',
    arrange: account({ settings: [readOnly, free] }),
    terminal: { write: 'refused' },
  },
  {
    name: 'an account that is read-only, under the user’s own settings',
    arrange: (home) => account({ settings: [readOnly] })(home).then(() => workspace({})(home)),
    ...inWorkspace,
  },
  {
    name: 'an account with full access',
    arrange: account({ settings: [free] }),
    terminal: { outside: 'done' },
    note: 'permissions.accountLoosens',
  },
  {
    name: 'an account that requires a sandbox',
    arrange: account({ requirements: [{ allowed_sandbox_modes: ['read-only'] }] }),
    ...asksToWrite,
  },
]

compare(codex, [
  ...folderRows('codex'),
  ...settings,
  ...untrusted,
  ...histories,
  ...accounts,
  ...policies.map((row) => ({ ...row, managed: true })),
])
