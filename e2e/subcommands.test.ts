import { expect, test } from 'vitest'
import { asksForSubcommand, nearestSubcommand } from '../bin/subcommands.js'
import { commands } from '../src/main/cli/commands.ts'

const id = '0199c3a2-7e41-7b52-a1f0-3c5d9e8b7a61'

test.each([
  ...Object.keys(commands),
  'lsit',
  'ls',
  '-v',
  '--hlep',
  '-h',
  '--machine dev list',
  '--machine=dev',
  '--agent codex --limit 3 list',
  '--agent codex serach goat',
])('“%s” is for a subcommand', (line) => {
  expect(asksForSubcommand(line.split(' '))).toBe(true)
})

test.each([
  '',
  id,
  'ses_1a2b',
  'rejoin://session/list',
  `rejoin://session/${id} repair a b --yes`,
  '--hidden',
  `--user-data-dir=list --no-sandbox ${id}`,
])('“%s” opens the app', (line) => {
  expect(asksForSubcommand(line.split(' ').filter(Boolean))).toBe(false)
})

test('a near miss names what was meant', () => {
  const meant = { lsit: 'list', LIST: 'list', serch: 'search', docter: 'doctor', useage: 'usage', version: '--version' }
  expect(Object.keys(meant).map(nearestSubcommand)).toEqual(Object.values(meant))
})
