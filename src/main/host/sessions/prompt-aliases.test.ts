import { expect, test } from 'vitest'
import { pairPrompts } from './prompt-aliases'

const prompts = (entries) =>
  Object.entries(entries).map(([id, text]) => ({ type: 'user', id, blocks: [{ type: 'text', text }] }))

test('pairs equal prompts in order, past those that only one side has', () => {
  const logged = prompts({ a: 'go on', b: 'typed in a terminal', c: 'go on', d: 'see this\n[@notes]' })
  const live = prompts({ l1: '/status', l2: 'go on', l3: 'go on ', l4: 'see this' })
  expect(Object.fromEntries(pairPrompts(logged, live))).toEqual({
    'user:a': 'user:l2',
    'user:c': 'user:l3',
    'user:d': 'user:l4',
  })
})
