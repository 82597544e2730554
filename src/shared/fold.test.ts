import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { emptyTranscript, fold, foldRows, join, rowsOf } from './fold'

const event = (event) => ({ type: 'event', event })
const user = (id, text = id) => ({ type: 'user', id, blocks: [{ type: 'text', text }] })
const seeded = { seed: 20270102, numRuns: 300 }

const id = fc.constantFrom('a', 'b', 'c', 'd')
const text = fc.string({ maxLength: 4 })
const maybe = (value) => fc.option(value, { nil: undefined })
const whole = fc.oneof(
  id.map((id) => user(id)),
  fc
    .oneof(
      fc.record({ type: fc.constantFrom('message', 'thought'), id, text }),
      fc.record({ type: fc.constant('tool_call'), id, title: maybe(text), output: maybe(text) }),
      fc.record({ type: fc.constant('usage'), contextUsed: maybe(fc.nat()), contextSize: maybe(fc.nat()) }),
      fc.record({ type: fc.constant('plan'), entries: fc.array(fc.record({ content: text }), { maxLength: 2 }) }),
    )
    .map(event),
)
const delta = fc.record({ type: fc.constantFrom('message_delta', 'thought_delta', 'tool_output_delta'), id, text })
const timed = (item) => fc.tuple(item, maybe(fc.nat(9))).map(([item, at]) => (at ? { ...item, at } : item))
const pages = fc.array(fc.array(timed(fc.oneof(whole, delta.map(event)))))
const view = (transcript) => ({ rows: rowsOf(transcript), plan: transcript.plan, usage: transcript.usage })

test('any paging, joined from the newest page back, equals one full fold', async () => {
  await fc.assert(
    fc.property(pages, (pages) => {
      const paged = pages.reduceRight((later, page) => join(fold(emptyTranscript, page), later), emptyTranscript)
      expect(view(paged)).toEqual(view(fold(emptyTranscript, pages.flat())))
    }),
    seeded,
  )
})

test('any batching of a stream gives the same transcript', async () => {
  await fc.assert(
    fc.property(pages, (batches) => {
      expect(view(batches.reduce(fold, emptyTranscript))).toEqual(view(fold(emptyTranscript, batches.flat())))
    }),
    seeded,
  )
})

test('any chunking of a message gives the same text', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (chunks) => {
      const rows = foldRows(chunks.map((text) => event({ type: 'message_delta', id: 'm', text })))
      expect(rows).toMatchObject([{ type: 'message', text: chunks.join('') }])
    }),
    seeded,
  )
})

test('taking the same history in twice changes nothing', async () => {
  await fc.assert(
    fc.property(fc.array(timed(whole)), (history) => {
      const once = fold(emptyTranscript, history)
      expect(view(fold(once, history))).toEqual(view(once))
    }),
    seeded,
  )
})

test('a reply stays below its question when no turn result separates the turns', () => {
  const reply = (id) => event({ type: 'message_delta', id, text: id })
  const rows = foldRows([user('q1'), reply('r1'), user('q2'), reply('r2')])
  expect(rows.map((row) => row.id)).toEqual(['q1', 'r1', 'q2', 'r2'])
})

test('a result that was loaded before its call joins it', () => {
  const newer = fold(emptyTranscript, [event({ type: 'tool_call', id: 't', status: 'failed', output: 'no' })])
  const older = fold(emptyTranscript, [event({ type: 'tool_call', id: 't', status: 'running', command: 'ls' })])
  expect(rowsOf(join(older, newer))).toMatchObject([{ command: 'ls', status: 'failed', output: 'no' }])
})

test('streaming shares the finished turns and leaves the earlier transcript as it was', () => {
  const before = fold(emptyTranscript, [user('q1'), event({ type: 'message', id: 'r1', text: 'one' }), user('q2')])
  const after = fold(before, [event({ type: 'message_delta', id: 'r2', text: 'two' })])
  expect(after.settled).toBe(before.settled)
  expect(rowsOf(before)).toHaveLength(3)
  expect(rowsOf(after)).toHaveLength(4)
})
