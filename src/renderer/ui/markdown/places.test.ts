import { expect, test } from 'vitest'
import { placesIn } from './places'

const found = (text, isCode?) =>
  placesIn(text, isCode).map(({ start, end, path, line }) => [text.slice(start, end), path, line])

test.for([
  ['See src/cart.js:5.', 'src/cart.js:5', 'src/cart.js', 5],
  ['(cart.js:5-9)', 'cart.js:5-9', 'cart.js', 5],
  ['at /app/a.test.ts:12:3: failed', '/app/a.test.ts:12:3', '/app/a.test.ts', 12],
  ['问题在src/cart.js:5这一行', 'src/cart.js:5', 'src/cart.js', 5],
  ['C:\\app\\a.ts:4', 'C:\\app\\a.ts:4', 'C:\\app\\a.ts', 4],
  ['as @cart.js#L4-L6 says', '@cart.js#L4-L6', 'cart.js', 4],
  ['Makefile:3', 'Makefile:3', 'Makefile', 3],
])('%s names a line', ([text, ...place]) => {
  expect(found(text)).toEqual([place])
})

test.for([
  'at 12:30',
  'localhost:3000',
  '127.0.0.1:8080',
  'example.com:443',
  'https://a.example/x.js:5',
  'ghcr.io/team/app:3',
  'node.js:20.1',
  '//host/share/a.js:5',
  '文档/a.md:3',
  'cart.js:0',
])('%s names none', (text) => {
  expect(found(text)).toEqual([])
})

test('inline code can be any path, or hold one', () => {
  expect(found('app/[id]/说明.tsx:3', true)).toEqual([['app/[id]/说明.tsx:3', 'app/[id]/说明.tsx', 3]])
  expect(found('vim a.js:3', true)).toEqual([['a.js:3', 'a.js', 3]])
})
