import { expect, test } from 'vitest'
import { doingIn } from './presence'

const wordsOf = (text: string) => doingIn([{ type: 'message', text }], 'idle').words

test.each([
  ['Fixed the **total** in `cart.js`.', 'Fixed the total in cart.js.'],
  ['## Summary\n\nSee [cart.js](/home/me/shop/cart.js:3).', 'Summary See cart.js.'],
  ['```sh\nnpm test\n```', 'npm test'],
  ['Matches `**/a/**` and `items[0](x)`', 'Matches **/a/** and items[0](x)'],
  ['2 ** 3 ** 4 in __init__.py, #12', '2 ** 3 ** 4 in __init__.py, #12'],
])('a reply’s line has none of Markdown’s marks: %j', (text, words) => {
  expect(wordsOf(text)).toBe(words)
})

test('a prompt stays as it was typed', () => {
  expect(doingIn([{ type: 'user', blocks: [{ type: 'text', text: '**Now**' }] }], 'working').words).toBe('**Now**')
})
