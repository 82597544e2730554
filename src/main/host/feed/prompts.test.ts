import { expect, test } from 'vitest'
import { unlogged } from './prompts'

const blocksOf = (parts) =>
  parts.map((text) => (text === 'FILE' ? { type: 'file', name: 'a' } : { type: 'text', text }))
const sent = (id, at, ...parts) => ({ id, at, blocks: blocksOf(parts) })

test.each([
  ['the same words', [sent('a', 1, 'Yes')], [['Yes\n']], []],
  ['words that only start alike', [sent('a', 1, 'Yes')], [['Yes please']], ['a']],
  ['a prompt from before it was typed', [sent('a', 9, 'Yes')], [['Yes']], ['a']],
  ['one prompt for two alike', [sent('a', 1, 'Yes'), sent('b', 2, 'Yes')], [['Yes']], ['b']],
  ['attachments written into the text', [sent('a', 1, 'See', 'FILE')], [['Files: a', 'See']], []],
  ['its words in a prompt without its attachment', [sent('a', 1, 'this', 'FILE')], [['Go on with this']], ['a']],
  ['an attachment alone, and any prompt', [sent('a', 1, 'FILE')], [['Go on']], ['a']],
  ['a command with other arguments', [sent('a', 1, '/tidy up')], [['/tidy down']], ['a']],
  [
    'steers joined into one',
    [sent('a', 1, 'One', 'FILE'), sent('b', 2, 'Two'), sent('c', 3, 'Later')],
    [['One\n', 'FILE', 'Two']],
    ['c'],
  ],
  ['a command, and a message behind it', [sent('a', 1, '/tidy up'), sent('b', 2, 'Next')], [['/tidy "up"']], ['b']],
])('%s', (_, messages, prompts, expected) => {
  const logged = prompts.map((parts) => ({ type: 'user', id: 'logged', at: 5, blocks: blocksOf(parts) }))
  expect(unlogged(messages, logged).map(({ id }) => id)).toEqual(expected)
})
