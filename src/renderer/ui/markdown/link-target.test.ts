import { expect, test } from 'vitest'
import { linkTarget } from './link-target'

test.each([
  ['https://example.com/a', { kind: 'web', url: 'https://example.com/a' }],
  ['mailto:a@example.com', { kind: 'web', url: 'mailto:a@example.com' }],
  ['src/a.ts', { kind: 'path', path: 'src/a.ts' }],
  ['a.ts:12', { kind: 'path', path: 'a.ts', line: 12 }],
  ['/my%20app/a.ts#L3-L9', { kind: 'path', path: '/my app/a.ts', line: 3 }],
  ['C:\\app\\a.ts:4:2', { kind: 'path', path: 'C:\\app\\a.ts', line: 4 }],
])('%s leads somewhere', (href, target) => {
  expect(linkTarget(href)).toEqual(target)
})

test.each([
  'javascript:alert(1)',
  ' JavaScript:alert(1)',
  'javascript:1',
  'file:///etc/passwd',
  'data:text/html,x',
  'rejoin://session/a',
  '//host/share',
  '\\\\host\\share',
  '#top',
  '',
])('%s is inert', (href) => {
  expect(linkTarget(href)).toEqual({ kind: 'none' })
})
