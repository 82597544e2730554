import { expect, test } from 'vitest'
import { translator } from '../../shared/locales'
import { fileName } from './labels'
import { traySessions } from './tray-sessions'

const session = (number, more) => ({
  machine: '.',
  agent: 'a',
  sessionId: `${number}`,
  title: `#${number}`,
  updatedAt: number,
  ...more,
})
const state = (number, kind, requests = []) => ({ ...session(number), phase: { kind }, requests })
const labels = (sessions, more) =>
  traySessions({ sessions, states: [], marks: {}, agentName: () => 'Agent', t: translator('en'), ...more }).map(
    ({ label }) => label,
  )

test('lists ten sessions: those that wait, then the newest that are not hidden', () => {
  const sessions = Array.from({ length: 30 }, (_, number) => session(number, { archived: number === 27 }))
  const states = [state(2, 'working', [{ id: 'request' }]), state(26, 'working'), state(25, 'idle')]
  const marks = { 'a:2': { hidden: true }, 'a:28': { hidden: true } }
  expect(labels(sessions, { states, marks })).toEqual([
    '#2 · Agent · Waiting for you',
    '#29 · Agent',
    '#26 · Agent · Working',
    ...[25, 24, 23, 22, 21, 20, 19].map((number) => `#${number} · Agent`),
  ])
})

test.each([
  ['R&D && QA', 'R&&D &&&& QA'],
  ['first\r\n\tsecond', 'first second'],
  ['\x1b[31m<b>red</b>\x1b[0m \u202eevil', '<b>red</b> evil'],
  ['x'.repeat(1_000_000), `${'x'.repeat(48)}…`],
  ['修'.repeat(30), `${'修'.repeat(24)}…`],
  ['👩‍💻'.repeat(30), `${'👩‍💻'.repeat(24)}…`],
  [' \n', 'Untitled session'],
])('shows awkward title %#', (title, shown) => {
  expect(labels([session(1, { title })])).toEqual([`${shown} · Agent`])
})

test('makes a file name from a title', () => {
  expect(fileName('../Fix a/b: "why?"\n修复.')).toBe('Fix a b why 修复')
})
