import { expect, test } from 'vitest'
import { besideDiffs } from './beside-diffs'

const diffs = [{ path: '/a.txt', oldText: 'one\n', newText: 'two\n' }]
const patch = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n'

test.each([
  { filepath: '/a.txt', diff: patch },
  { file_path: '/a.txt', old_string: 'one', new_string: 'two' },
  { path: '/a.txt', edits: [{ oldText: 'one', newText: 'two' }] },
])('what a diff shows is not repeated: %j', (input) => {
  expect(besideDiffs(input, diffs)).toEqual({})
  expect(besideDiffs(input, [])).toEqual(input)
})

test.each([
  { replace_all: true, mode: 'o', to: '/b.txt' },
  { content: 'three' },
  { diff: `${patch}+three\n` },
  { diff: patch + patch.replaceAll('a.txt', 'b.txt') },
  { diff: `${patch}*** Delete File: b.txt\n` },
  { diff: `${patch}diff --git a/b b/c\nrename from b\nrename to c\n` },
])('what it does not show stays: %j', (input) => expect(besideDiffs(input, diffs)).toEqual(input))
