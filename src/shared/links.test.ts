import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseLink, sessionLink } from './links'

const id = '0199c3a2-7e41-7b52-a1f0-3c5d9e8b7a61'
const fuzz = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 2000) }

test.each([
  [`rejoin://session/${id}`, { sessionId: id }],
  [`rejoin://session/${id}?agent=codex`, { sessionId: id, agent: 'codex' }],
  [`rejoin://session/${id}/?agent=my-agent&send=rm#top`, { sessionId: id, agent: 'my-agent' }],
  [` REJOIN://Session/${id}/\r\n`, { sessionId: id }],
  ['rejoin://session/team%2F%E4%BC%9A%E8%AF%9D', { sessionId: 'team/会话' }],
  [id, { sessionId: id }],
  ['thread:42', { sessionId: 'thread:42' }],
])('reads %j', (link, linked) => {
  expect(parseLink(link)).toEqual(linked)
})

test.each([
  '',
  'rejoin:',
  'rejoin://session/',
  `rejoin://send/${id}`,
  `rejoin://session/${id}/more`,
  `rejoin://session/${id}?agent=`,
  `rejoin://session/${id}?agent=../claude`,
  `https://example.com/session/${id}`,
  'rejoin://session/..',
  'rejoin://session/..%2F..%2Fnotes',
  'rejoin://session/a%5C..%5Cb',
  'rejoin://session/%2Fhome%2Fnotes',
  'rejoin://session/a%00b',
  'rejoin://session/%E4%BC',
  `rejoin://session/${'a'.repeat(1025)}`,
  '../notes',
])('refuses %j', (link) => {
  expect(parseLink(link)).toBeUndefined()
})

test('reads back the link of any session', async () => {
  const sessionId = fc.string({ unit: 'grapheme', maxLength: 60 }).map((text) => `s${text.replaceAll('.', '')}`)
  const ref = fc.record({
    machine: fc.constantFrom('.', 'dev', 'me@10.0.0.1'),
    agent: fc.stringMatching(/^[a-z\d][a-z\d-]{0,20}$/),
    sessionId,
  })
  await fc.assert(
    fc.property(ref, (session) => {
      expect({ machine: '.', ...parseLink(sessionLink(session)) }).toEqual(session)
    }),
    fuzz,
  )
})

test('gives only ids that stay inside a folder, whatever the input', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '.',
      '..',
      '/',
      '\\',
      '%2e',
      '%2F',
      '%5c',
      '%',
      '%00',
      '?',
      '#',
      'agent=',
      '&',
      ' ',
      '\n',
      '\ud800',
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  )
  await fc.assert(
    fc.property(fc.constantFrom('rejoin://session/', 'rejoin:', ''), fc.array(piece), (start, pieces) => {
      const linked = parseLink(start + pieces.join(''))
      if (!linked) return
      expect(linked.sessionId.split(/[\\/]/)).not.toContain('..')
      expect(linked.sessionId).toMatch(/^[^\\/\p{Cc}]\P{Cc}*$/u)
      expect(parseLink(sessionLink({ agent: 'any', ...linked }))?.sessionId).toBe(linked.sessionId)
    }),
    fuzz,
  )
})
