import { expect, test } from 'vitest'
import { matching, railEntries, withWords } from './entries'

const session = (sessionId, cwd, more = {}) => ({
  key: `a:${sessionId}`,
  machine: '.',
  agent: 'a',
  sessionId,
  cwd,
  title: `About ${sessionId}`,
  updatedAt: 1,
  ...more,
})
const layout = { groups: new Map(), prominent: new Set() }
const keys = (entries) => entries.map(({ key }) => key.replace('\0', ''))
const filter = { text: '', agent: '', archived: false, hidden: false }
const ids = (sessions, marks, change) => {
  const named = withWords(
    sessions,
    change.text ?? '',
    (id) => `Agent ${id}`,
    (folder) => folder.replace('/home/me', '~'),
  )
  return matching(named, { sessions: marks, folders: {} }, { ...filter, ...change }, new Set()).map(
    ({ sessionId }) => sessionId,
  )
}

test('groups by folder, in the order of their newest session, below the pinned ones', () => {
  const sessions = [session('1', '/y'), session('2', '/x'), session('3', '/y'), session('4', '/x')]
  expect(keys(railEntries(sessions, { 'a:4': { pinned: true } }, layout, false))).toEqual([
    'group:pinned',
    'a:4',
    'group:/y',
    'a:1',
    'a:3',
    'group:/x',
    'a:2',
  ])
})

test('a busy folder shows its newest, any that are in use, and how many more there are', () => {
  const busy = Array.from({ length: 100 }, (_, index) => session(`${index}`, '/busy'))
  const sessions = [...busy, ...['a', 'b', 'c', 'd'].map((name) => session(name, `/${name}`))]
  const entries = railEntries(sessions, {}, { ...layout, prominent: new Set(['a:90']) }, false)
  expect(keys(entries).slice(6, 10)).toEqual(['a:5', 'a:90', 'more:/busy', 'group:/a'])
  expect(entries[8]).toMatchObject({ count: 93 })
  expect(railEntries(sessions, {}, { ...layout, groups: new Map([['/busy', 'whole']]) }, false)).toHaveLength(109)
  expect(railEntries(sessions, {}, { ...layout, groups: new Map([['/busy', 'closed']]) }, false)).toHaveLength(9)
  expect(railEntries(sessions, {}, { ...layout, groups: new Map([['/busy', 'closed']]) }, true)).toHaveLength(109)
})

test('filters by words in title, folder and agent, and keeps hidden and archived sessions away', () => {
  const sessions = [
    session('cats', '/pets'),
    session('dogs', '/pets', { agent: 'b' }),
    session('old', '/x', { archived: true }),
    session('shy', '/x'),
  ]
  const marks = { 'a:shy': { hidden: true } }
  expect(ids(sessions, marks, {})).toEqual(['cats', 'dogs'])
  expect(ids(sessions, marks, { text: 'PETS dog' })).toEqual(['dogs'])
  expect(ids(sessions, marks, { agent: 'a', archived: true })).toEqual(['cats', 'old'])
  expect(ids(sessions, marks, { text: '/x', hidden: true })).toEqual(['shy'])
})

test.each(['~/code/x', '~/code/x/', '/home/me/code/x'])('the filter finds a folder as %s', (text) => {
  expect(ids([session('1', '/home/me/code/x'), session('2', '/srv/code/x')], {}, { text })).toEqual(['1'])
})
