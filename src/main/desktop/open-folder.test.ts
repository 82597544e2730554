import { expect, test } from 'vitest'
import { folderArguments } from './open-folder'

test.for([
  ['', '/a $&'],
  ['--goto {file}:{line}', '--goto|/a $&'],
  ['--line {line} {file}', '/a $&'],
  ['-e nvim +{line} {file}', '-e|nvim|/a $&'],
])('an editor with the arguments %j opens a folder without a line', ([words, expected]) => {
  expect(folderArguments(words.split(' ').filter(Boolean), '/a $&').join('|')).toBe(expected)
})
