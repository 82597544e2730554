import { expect, test } from 'vitest'
import { optionsOf, quotaOf, withConfig, withFixedMode } from './options'

test('groups are flattened, and modes are added only where no option has them', () => {
  const options = [{ group: 'a', name: 'Maker', options: [{ value: 'big', name: 'Big' }] }]
  const model = { id: 'model', name: 'Model', type: 'select', currentValue: 'big', options }
  const modes = { currentModeId: 'ask', availableModes: [{ id: 'ask', name: 'Ask' }] }
  expect(optionsOf({ configOptions: [model], modes })).toMatchObject([
    { value: 'big', choices: [{ value: 'big', group: 'Maker' }] },
    { category: 'mode', value: 'ask' },
  ])
  expect(optionsOf({ configOptions: [{ ...model, category: 'mode' }], modes })).toHaveLength(1)
})

test('a mode that is only shown follows changes, outlasts new options, and never replaces a real choice', () => {
  const shown = withConfig(withFixedMode(withFixedMode([], 'old'), 'new'), [])
  expect(shown).toMatchObject([{ category: 'mode', value: 'new', choices: [{ value: 'new' }] }])
  const real = [{ id: 'mode', type: 'select', value: 'ask', choices: [] }]
  expect(withFixedMode(real, 'new')).toBe(real)
})

test('quota is what remains, however it is counted', () => {
  const meters = [
    { meterId: 'week', usedPercent: 75, resetsAt: '2027-01-01T00:00:00Z' },
    { meterId: 'calls', label: 'Calls', used: 30, limit: 20 },
    { meterId: 'credits', remaining: 5, limit: 10 },
    { meterId: 'unbounded', used: 5 },
  ]
  expect(quotaOf([{ poolId: 'plan', meters }])).toEqual([
    { label: 'week', remaining: 0.25, resetsAt: Date.UTC(2027, 0) },
    { label: 'Calls', remaining: 0 },
    { label: 'credits', remaining: 0.5 },
  ])
})
