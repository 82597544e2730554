import { expect, test } from 'vitest'
import { settings } from '../../../shared/settings'
import { MovedFolders } from '../sessions/moved-folders'
import { examine } from './examine'

test('only what is broken is a fault, and a located folder is settled unless it needs a repair', async () => {
  const statuses = {
    claude: { source: 'path', login: 'signed-out', version: '1.0.0' },
    codex: { source: 'missing', login: 'unknown', problem: { key: 'chat.missing' } },
    dsh: { source: 'path', login: 'unknown', problem: { key: 'dsh.tooOld' } },
  }
  const gone = (agent: string, cwd: string) => ({ machine: '.', agent, sessionId: cwd, cwd, folderMissing: true })
  const upserts = [gone('claude', '/lost'), gone('claude', '/lost'), gone('claude', '/moved'), gone('dsh', '/moved')]
  const host = {
    settings: () => settings.parse({}),
    moved: new MovedFolders({ moved: { '/moved': import.meta.dirname }, sessions: {} }),
    environment: async () => ({ HOME: '/nobody', CODEX_HOME: '/other', PATH: '/bin:/opt/bin' }),
    library: { list: async () => ({ upserts, hints: { codex: { key: 'logs.unreadable' } } }) },
    liveSessions: { handlers: { 'agents.status': ({ agent }) => ({ id: agent, ...statuses[agent] }) } },
  }
  const { agents, findings } = await examine(host, async () => new Map([['dsh', []]]))
  expect(agents.map(({ sessions }) => sessions)).toEqual([3, 0, 1])
  expect(agents.map(({ stores }) => stores[0])).toEqual([
    '/nobody/.claude/projects',
    '/other/sessions',
    '/nobody/.dsh/sessions',
  ])
  expect(agents[1]).toMatchObject({ program: 'codex-acp', path: ['/bin', '/opt/bin'] })
  expect(findings).toMatchObject([
    { level: 'fault', agent: 'dsh' },
    { level: 'unchecked', agent: 'codex' },
    { level: 'warning', problem: { key: 'doctor.signedOut' } },
    { level: 'warning', folder: '/lost', problem: { values: { count: 2 } } },
    { level: 'warning', agent: 'dsh', repair: { from: '/moved', to: import.meta.dirname } },
  ])
})
