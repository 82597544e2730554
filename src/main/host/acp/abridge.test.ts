import { text } from 'node:stream/consumers'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { abridgeLines } from './abridge'

const limit = 1_000_000

async function through(messages, chunkBytes = 65_536) {
  const bytes = Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(''))
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  )
  const lines = (await text(ReadableStream.from(chunks).pipeThrough(abridgeLines(limit)))).trimEnd().split('\n')
  expect(lines.filter((line) => Buffer.byteLength(line) > limit)).toEqual([])
  return lines.map((line) => JSON.parse(line))
}

test('a long message loses only its long strings, and its neighbours nothing', async () => {
  const long = '\\"中\n'.repeat(250_000)
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.integer({ min: 5000, max: 70_000 }), async (value, chunkBytes) => {
      const small = JSON.parse(JSON.stringify({ value }))
      const lines = await through([small, { id: 1, small, long, after: small }, small], chunkBytes)
      expect(lines).toEqual([small, { id: 1, small, long: '[… 2 MB …]', after: small }, small])
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('a message of many short parts loses its end, and is still an answer', async () => {
  const parts = Array.from({ length: 100_000 }, (_, index) => ({ text: `part, ${index}` }))
  const [{ id, result }, next] = await through([{ id: 7, result: { parts } }, { id: 8 }])
  expect([id, result.parts.slice(0, 1000), next]).toEqual([7, parts.slice(0, 1000), { id: 8 }])
})
