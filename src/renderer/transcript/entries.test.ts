import { expect, test } from 'vitest'
import { entriesOf, runHolding } from './entries'

const tool = (id, kind, more = {}) => ({ type: 'tool_call', id, kind, status: 'completed', ...more })
const keys = (rows, options = {}) =>
  entriesOf(rows, { injected: false, opened: new Map(), ...options }).map(({ key }) => key)

test('a run of lookups is one line, which opens to its calls', () => {
  const rows = [
    tool('a', 'read'),
    tool('b', 'search'),
    tool('c', 'read', { status: 'failed' }),
    tool('d', 'read'),
    tool('e', 'edit'),
  ]
  expect(keys(rows)).toEqual(['run:a', 'tool_call:c', 'tool_call:d', 'tool_call:e'])
  expect(keys(rows, { opened: new Map([['run:a', true]]) }).slice(0, 3)).toEqual([
    'run:a',
    'tool_call:a',
    'tool_call:b',
  ])
  expect(runHolding(entriesOf(rows, { injected: false, opened: new Map() }), 'tool_call:b')).toBe('run:a')
})

test('withdrawn drafts, plain turn ends, injected context and nested rows stay out of the way', () => {
  const rows = [
    { type: 'message', id: 'draft', text: '' },
    { type: 'injected', id: 'rules', producer: 'p', text: 'x' },
    { type: 'message', id: 'child', text: 'x', parent: 'call' },
    { type: 'turn_result', id: '1', stopReason: 'completed' },
    { type: 'turn_result', id: '2', stopReason: 'failed' },
  ]
  expect(keys(rows)).toEqual(['turn_result:2'])
  expect(keys(rows, { injected: true })).toEqual(['injected:rules', 'turn_result:2'])
  expect(keys(rows, { parent: 'call' })).toEqual(['message:child'])
})
