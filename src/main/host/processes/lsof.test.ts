import { expect, test } from 'vitest'
import { parseLsof } from './lsof'

test('reads names in any script, and offsets in either base', () => {
  const output = String.raw`p7
fcwd
n/Users/me/\xe9\xa1\xb9 \xe7\x9b\xae\\x41
f3
o0t120
n/a.log
f4
n/b
p8
f3
o0x10
n/a.log
`
  expect(parseLsof(output)).toEqual([
    { pid: 7, path: String.raw`/Users/me/项 目\x41`, offset: 0 },
    { pid: 7, path: '/a.log', offset: 120 },
    { pid: 7, path: '/b', offset: 0 },
    { pid: 8, path: '/a.log', offset: 16 },
  ])
})
