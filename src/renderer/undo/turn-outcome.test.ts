import { expect, test } from 'vitest'
import { checksumOf } from '../../shared/checksum'
import { outcomeAt, withReplayed } from './turn-outcome'

const prompt = (id, at?, text = id) => ({ type: 'user', id, at, blocks: [{ type: 'text', text }] })
const edit = (id, at?) => ({
  type: 'tool_call',
  id,
  at,
  status: 'completed',
  diffs: [{ path: 'a', oldText: '1\n', newText: '2\n3\n' }],
})
const turn = (prompts, at, more = {}) => ({
  id: `turn ${at}`,
  kind: 'turn',
  prompts,
  at,
  until: at + 5,
  files: 1,
  ...more,
})

test('a turn ends with its snapshot, once, and with its logged edits where there is none', () => {
  const rows = [
    edit('a', 12),
    prompt('terminal', 20),
    edit('b'),
    prompt('sent', 30),
    edit('c'),
    prompt('steer', 32),
    edit('d'),
  ]
  const restore = { kind: 'restore', prompts: [], files: 1, at: 40 }
  const list = [turn(['not loaded'], 10), turn(['sent', 'steer'], 30), restore]
  expect([0, 2, 4, 6].map((at) => outcomeAt(rows, at, rows[at + 1], list, '/'))).toEqual([
    { turn: list[0], restores: [] },
    { prompt: rows[1], edits: { files: 1, added: 2, removed: 1 }, restores: [] },
    { restores: [] },
    { prompt: rows[5], turn: list[1], restores: [restore] },
  ])
})

test('replayed prompts find their turns by their words, unless that would be a guess', () => {
  const rows = ['go', 'again', 'go', 'again'].map((text, at) => prompt(`replayed ${at}`, undefined, text))
  const list = rows.slice(0, 3).map(({ blocks }, at) => turn([], at, { checksum: checksumOf(blocks) }))
  expect(withReplayed(list, rows).map(({ prompts }) => prompts)).toEqual([['replayed 0'], [], ['replayed 2']])
})
