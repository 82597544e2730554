import { expect, test } from 'vitest'
import { translator } from '../../shared/locales'
import { fileName } from './labels'
import { traySessions } from './tray-sessions'

const session = (number, more) => ({
  machine: '.',
  agent: 'a',
  sessionId: `${number}`,
  title: `#${number}`,
  updatedAt: number,
  ...more,
})
const labels = (sessions, more) =>
  traySessions({
    sessions,
    presences: new Map(),
    marks: { sessions: {}, folders: {} },
    agentName: () => 'Agent',
    t: translator('en'),
    ...more,
  }).map(({ label }) => label)

test('lists ten sessions: the active ones, then the newest that are not hidden', () => {
  const sessions = Array.from({ length: 30 }, (_, number) => session(number, { archived: number === 27 }))
  const statuses = { 2: 'waiting', 3: 'failed', 4: 'working', 25: 'idle' }
  const presences = new Map(Object.entries(statuses).map(([number, status]) => [`a:${number}`, { status }]))
  const marked = {
    'a:2': { hidden: true },
    'a:28': { hidden: true },
    'a:5': { unread: true },
    'a:23': { pinned: true },
  }
  sessions[24].cwd = sessions[23].cwd = '/hidden'
  expect(
    labels(sessions, { presences, marks: { sessions: marked, folders: { '/hidden': { hidden: true } } } }),
  ).toEqual([
    '#2 · Agent · Waiting for you',
    '#3 · Agent · Failed',
    '#4 · Agent · Working',
    '#5 · Agent · Unread',
    ...[29, 26, 25, 23, 22, 21].map((number) => `#${number} · Agent`),
  ])
})

test.each([
  ['R&D && QA', 'R&&D &&&& QA'],
  ['first\r\n\tsecond', 'first second'],
  ['\x1b[31m<b>red</b>\x1b[0m \u202eevil', '<b>red</b> evil'],
  ['x'.repeat(1_000_000), `${'x'.repeat(48)}…`],
  ['修'.repeat(30), `${'修'.repeat(24)}…`],
  ['👩‍💻'.repeat(30), `${'👩‍💻'.repeat(24)}…`],
  [' \n', 'Untitled session'],
])('shows awkward title %#', (title, shown) => {
  expect(labels([session(1, { title })])).toEqual([`${shown} · Agent`])
})

test('makes a file name from a title', () => {
  expect(fileName('../Fix a/b: "why?"\n修复.')).toBe('Fix a b why 修复')
})
