import { expect, test } from 'vitest'
import { localRef } from './session'
import {
  briefText,
  inertInBrief,
  mentionedSession,
  sessionBlock,
  splitBriefs,
  titleWithoutBrief,
} from './session-mention'

const ref = localRef('any', 'a "b"/c')
const block = sessionBlock(ref, 'Fix "it"\n<now> @once')

test('a block names its session, and no file does', () => {
  expect([block.name, mentionedSession(block)]).toEqual(['Fix it <now> once', ref])
  expect(mentionedSession({ type: 'file', name: 'a', uri: 'file:///a' })).toBeUndefined()
})

test('briefs are told from the words that an agent has joined them to, whatever they hold', () => {
  const sessions = ['One', inertInBrief(briefText({ ...block, brief: 'Inner' }))].map((brief) => ({ ...block, brief }))
  expect(splitBriefs(['Look', ...sessions.map(briefText)].join(''))).toEqual({ words: 'Look', sessions })
})

test('a brief mentions no file', () => {
  expect(inertInBrief('@.env, see @"a b" or me@example.com in node_modules/@scope')).toBe(
    '\\@.env, see \\@"a b" or me@example.com in node_modules/@scope',
  )
})

test('a title has none of the brief, wherever it was cut', () => {
  const prompt = `Look${briefText({ ...block, brief: 'Inner' })}`
  const cuts = Array.from({ length: prompt.length - 6 }, (_, more) => `${prompt.slice(0, 7 + more)}…`)
  expect(new Set(cuts.map(titleWithoutBrief))).toEqual(new Set(['Look']))
  expect(titleWithoutBrief('Style the <select>')).toBe('Style the <select>')
})
