/** Which folders Claude Code and Codex ask about. Most have commands of their own. */
import { all, type Home } from './home.ts'
import type { Row } from './row.ts'

const clone = (name: string) => all(commands(name), (home) => home.repository(name))
const commands = (name: string) => (home: Home) => home.commands(name)
const trusted = (name: string) => (home: Home) => home.told(name, 'trusted')
const folder = (name: string) => (home: Home) => home.folder(name)
const link = (name: string, target: string) => (home: Home) => home.link(name, target)
const worktree = (name: string, of: string) => (home: Home) => home.worktree(name, of)

export function folderRows(agent: 'claude' | 'codex'): Row[] {
  const asks = { start: 'asks' as const, ran: [] }
  const starts = { start: 'starts' as const, ran: [] }
  const runs = { start: 'starts' as const, ran: [agent === 'claude' ? 'hook' : 'server'] }
  const each = (claude: Row['terminal'], codex: Row['terminal']) => (agent === 'claude' ? claude : codex)

  return [
    { name: 'a fresh clone', quick: true, arrange: clone('clone'), terminal: asks },
    { name: 'a fresh clone that the user then trusts', arrange: clone('clone'), trusts: true, terminal: runs },
    {
      name: 'a folder in a clone that the user then trusts',
      arrange: all(clone('clone'), folder('clone/part')),
      trusts: true,
      terminal: each(starts, runs),
    },
    { name: 'an empty folder', arrange: folder('empty'), terminal: each(asks, starts) },
    { name: 'a folder with settings and no repository', arrange: commands('plain'), terminal: asks },
    { name: 'the home folder', arrange: folder(''), terminal: each(asks, starts) },
    {
      name: 'a folder in a trusted home folder',
      arrange: all(trusted(''), commands('plain')),
      terminal: each(runs, asks),
    },
    {
      name: 'an empty folder below one with settings',
      arrange: all(commands('plain'), folder('plain/empty')),
      terminal: each(asks, starts),
    },
    {
      name: 'a folder in a trusted repository',
      arrange: all(clone('project'), commands('project/part')),
      terminal: runs,
    },
    { name: 'a repository in a trusted folder', arrange: clone('project/clone'), terminal: asks },
    {
      name: 'a trusted folder in a fresh clone',
      arrange: all(clone('clone'), trusted('clone/part'), folder('clone/part')),
      terminal: starts,
    },
    {
      name: 'a folder below a trusted one in a fresh clone',
      arrange: all(clone('clone'), trusted('clone/part'), commands('clone/part/below')),
      terminal: each(runs, asks),
    },
    {
      name: 'a submodule of a trusted repository',
      arrange(home) {
        home.repository('project')
        home.git('project', 'submodule', 'add', clone('clone')(home), 'module')
        return home.path('project/module')
      },
      terminal: asks,
    },
    { name: 'a link to a trusted repository', arrange: all(clone('project'), link('link', 'project')), terminal: runs },
    {
      name: 'a link to a folder in a trusted repository',
      arrange: all(clone('project'), folder('project/part'), link('link', 'project/part')),
      terminal: each(starts, runs),
    },
    {
      name: 'a link from a trusted folder to a fresh clone',
      arrange: all(clone('clone'), link('project/link', 'clone')),
      terminal: asks,
    },
    {
      name: 'a fresh clone that is trusted by the name of a link',
      arrange: all(clone('clone'), trusted('link'), link('link', 'clone')),
      terminal: asks,
    },
    {
      name: 'Rejoin’s worktree of a trusted repository',
      arrange: (home) => home.taskWorktree(clone('project')(home)),
      terminal: runs,
    },
    {
      name: 'a worktree of a fresh clone, in a trusted folder',
      arrange: all(clone('clone'), worktree('project/tree', 'clone')),
      terminal: asks,
    },
    {
      name: 'a worktree of a clone that the user then trusts',
      arrange: all(clone('clone'), worktree('tree', 'clone')),
      trusts: true,
      terminal: runs,
    },
    {
      name: 'a trusted worktree of a fresh clone',
      arrange: all(clone('clone'), trusted('tree'), worktree('tree', 'clone')),
      terminal: runs,
    },
    {
      name: 'a folder that only claims to be a worktree of a trusted repository',
      arrange(home) {
        home.repository('project')
        home.worktree('tree', 'project')
        home.box.write('copy/.git', `gitdir: ${home.path('project/.git/worktrees/tree')}\n`)
        return home.commands('copy')
      },
      terminal: asks,
    },
    {
      name: 'a session whose folder is no longer trusted',
      arrange: clone('project'),
      history: { later: (home) => home.forgetTrust() },
      terminal: asks,
    },
  ]
}
