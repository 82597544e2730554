import { expect, test } from 'vitest'
import { freeId, parseVariables, variablesText } from './command-text'

test('reads variables as they are pasted from a profile', () => {
  expect(parseVariables('# proxy\r\nexport URL="http://a/?b=c"\r\n\r\nEMPTY=\r\nname = 值 ')).toEqual({
    env: { URL: 'http://a/?b=c', EMPTY: '', name: '值' },
  })
  expect(parseVariables('A=1\njust words')).toEqual({ badLine: 'just words' })
})

test('keeps values that begin with a quote or end in a space', () => {
  const env = { QUOTED: '"a"', PADDED: ' b ' }
  expect(parseVariables(variablesText(env))).toEqual({ env })
})

test('makes an unused id from any name', () => {
  expect(freeId('My Agent (beta)', [])).toBe('my-agent-beta')
  expect(freeId('Codex', ['codex', 'codex-2'])).toBe('codex-3')
  expect(freeId('通义', [])).toBe('agent')
})
