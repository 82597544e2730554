import { expect, test } from 'vitest'
import { termsOf } from './search-terms'

test.each([
  ['postgres  deadlock ', ['postgres', 'deadlock']],
  ['"race condition" c++ "a  b"', ['race condition', 'c++', 'a  b']],
  ['“竞态 条件”　缓存', ['竞态 条件', '缓存']],
  ['“竞态条件”缓存 "死锁"日志', ['竞态条件', '缓存', '死锁', '日志']],
  ['"race condition", cache "a","b"', ['race condition', 'cache', 'a","b']],
  ['say("hi") 5" "open', ['say("hi")', '5"', '"open']],
  ['"say "hi" now', ['say "hi', 'now']],
  ['" ""', [' "']],
  ['""', ['""']],
  [' ', []],
])('%j asks for %j', (text, terms) => {
  expect(termsOf(text)).toEqual(terms)
})
