import * as fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { editJson } from './edit-json'

const key = fc.constantFrom('a', 'b', 'c', '"//')
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, 2, 'x,', null),
    tie('object'),
    fc.array(tie('value'), { maxLength: 4 }),
  ),
  object: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
}))
const gaps = fc.array(fc.constantFrom('', '', ' ', '\n  ', '\r\n', ' // note,\n', '/* note, */'), { minLength: 7 })

function typed(value, gap, trailing) {
  if (typeof value !== 'object' || value === null) return gap() + JSON.stringify(value) + gap()
  const list = Array.isArray(value)
  const members = Object.entries(value).map(
    ([name, inner]) => (list ? '' : `${gap()}${JSON.stringify(name)}:`) + typed(inner, gap, trailing),
  )
  const inside = members.join(',') + (trailing && members.length > 0 ? ',' : '') + gap()
  return gap() + (list ? `[${inside}]` : `{${inside}}`) + gap()
}

test('any text reads as the new value afterwards, and gains no trailing comma', async () => {
  await fc.assert(
    fc.property(object, object, gaps, fc.boolean(), (from, to, some, trailing) => {
      const errors = []
      let count = 0
      const text = typed(from, () => some[count++ % some.length], trailing)
      expect(parse(editJson(text, from, to, []), errors, { allowTrailingComma: trailing })).toEqual(to)
      expect(errors).toEqual([])
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('comments stay on their lines as entries come and go', () => {
  const text = '{\n  "a": 1, // One\n  // Two\n  "b": 2\n}\n'
  expect(editJson(text, { a: 1, b: 2 }, { a: 1 }, [])).toBe('{\n  "a": 1 // One\n  // Two\n}\n')
  expect(editJson('{\n  "a": 1 // One\n}', { a: 1 }, { a: 1, b: 2 }, [])).toBe('{\n  "a": 1, // One\n  "b": 2\n}')
  expect(editJson('// None', {}, { a: 1 }, [])).toBe('// None\n{\n  "a": 1\n}\n')
})
