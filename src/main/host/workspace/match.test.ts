import fuzzysort from 'fuzzysort'
import { expect, test, vi } from 'vitest'
import { matcherOf } from './match'

test('among 100,000 files, a deep one is found by its name while few are scored', () => {
  const wanted = 'packages/some/very/deep/folder/that/goes/on/Store.ts'
  const match = matcherOf([...Array.from({ length: 100_000 }, (_, index) => `s/t/o/r/e${index}.ts`), wanted])
  const scored = vi.spyOn(fuzzysort, 'go')
  expect(match('store')[0]).toBe(wanted)
  expect(scored.mock.calls[0]?.[1]).toHaveLength(501)
})

test('a name that macOS stores decomposed is found as it is typed', () => {
  const path = 'docs/Résumé.md'.normalize('NFD')
  expect(matcherOf([path, 'other.md'])('résumé')).toEqual([path])
})
