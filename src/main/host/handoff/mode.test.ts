import { expect, test } from 'vitest'
import { modeWithin } from './mode'

const rated = (mode) => ({ mode, freedom: mode === 'odd' ? undefined : mode })
const all = 'everything odd runs edits asks plans'

test.for([
  // The original, the new session's own mode, its modes, and the one that it gets.
  ['everything', 'runs', all, 'runs'],
  ['everything', 'odd', all, 'odd'],
  ['runs', 'runs', all, 'edits'],
  ['runs', 'asks', all, 'asks'],
  ['runs', 'odd', all, 'asks'],
  ['edits', 'runs', 'asks runs', 'asks'],
  ['asks', 'everything', all, 'asks'],
  ['asks', 'runs', 'plans runs', 'plans'],
  ['plans', 'asks', all, 'plans'],
  ['plans', 'runs', 'asks runs', 'asks'],
  [undefined, 'runs', all, 'asks'],
])('after %s, an agent that starts in %s and has %s gets %s', ([ceiling, own, offered, mode]) => {
  expect(modeWithin(ceiling, rated(own), offered.split(' ').map(rated))).toEqual({ mode, mayBeLooser: false })
})

test('an agent with no mode that is strict enough gets its strictest, and the user is asked', () => {
  const offered = ['everything', 'edits', 'runs'].map(rated)
  expect(modeWithin('asks', rated('everything'), offered)).toEqual({ mode: 'edits', mayBeLooser: true })
  expect(modeWithin('runs', rated(undefined), [])).toEqual({ mode: undefined, mayBeLooser: true })
})
