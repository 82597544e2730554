import { expect, test } from 'vitest'
import { editorWords } from './open-file'

test.for([
  ['code', 5, 'code --goto /a.js:5'],
  ['/opt/bin/zed --add', 5, '/opt/bin/zed --add /a.js:5'],
  ['idea64.exe', 5, 'idea64.exe --line 5 /a.js'],
  ['gvim +{line}', 5, 'gvim +5 /a.js'],
  ['code -r {file}', 5, 'code -r /a.js'],
  ['mine', 5, 'mine /a.js'],
  ['code', 1, 'code /a.js'],
])('%s opens line %i', ([editor, line, words]) => {
  expect(editorWords(editor, '/a.js', line).join(' ')).toBe(words)
})
