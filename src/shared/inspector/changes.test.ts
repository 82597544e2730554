import { expect, test } from 'vitest'
import { changedFiles } from './changes'
import { digestRows, promptsOf } from './digest'

const prompt = (id, more = {}) => ({ type: 'user', id, blocks: [{ type: 'text', text: id }], ...more })
const edit = (id, path, oldText, newText, more = {}) => ({
  type: 'tool_call',
  id,
  kind: 'edit',
  status: 'completed',
  diffs: [{ path, oldText, newText }],
  ...more,
})

test('only completed edits count, under one name for each file', () => {
  const rows = [
    prompt('one'),
    edit('a', './src/new.ts', null, 'a\nb\n'),
    edit('b', '/app/src/new.ts', 'b', 'c'),
    ...['failed', 'rejected', 'cancelled', 'running'].map((status) => edit(status, 'no.ts', 'a', 'b', { status })),
    prompt('two'),
    edit('c', 'old.ts', 'a\n', null),
    edit('d', '', '', '', { diffs: undefined, paths: ['blind.ts'] }),
  ]
  expect(changedFiles(digestRows(rows), '/app/')).toMatchObject([
    { path: '/app/blind.ts', effect: 'edited', added: 0, changes: [{ turn: 2 }] },
    { path: '/app/old.ts', effect: 'deleted', removed: 1 },
    { path: '/app/src/new.ts', effect: 'created', added: 3, removed: 1, changes: [{ turn: 1 }, { turn: 1 }] },
  ])
  expect(changedFiles(digestRows([edit('a', 'src/a.ts', 'a', 'b')]), 'C:\\app')[0].path).toBe('C:\\app\\src\\a.ts')
})

test("a subagent's edit belongs to the turn that started the subagent", () => {
  const digest = digestRows([
    prompt('one'),
    { type: 'tool_call', id: 'outer', kind: 'subagent' },
    prompt('two'),
    prompt('task', { parent: 'outer' }),
    { type: 'tool_call', id: 'inner', kind: 'subagent', parent: 'outer' },
    edit('a', '/a.ts', 'a', 'b', { parent: 'inner' }),
  ])
  expect(promptsOf(digest).map(({ text }) => text)).toEqual(['one', 'two'])
  expect(changedFiles(digest, '')[0].changes).toMatchObject([
    { turn: 1, under: ['tool_call:outer', 'tool_call:inner'] },
  ])
})

test('a file is one file, under its new path, across a move of its folder', () => {
  const edit = (id, path) => ({ type: 'tool_call', id, status: 'completed', paths: [path] })
  const digest = [edit('1', '/old/a.ts'), edit('2', '/new/a.ts'), edit('3', 'a.ts'), edit('4', '/older/b.ts')]
  const files = changedFiles(digest, '/new', [{ from: '/old', to: '/new' }])
  expect(files.map(({ path, changes }) => [path, changes.length])).toEqual([
    ['/new/a.ts', 3],
    ['/older/b.ts', 1],
  ])
})
