import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { frameOf } from '../../../../../e2e/support/dsh/files'
import { hasRecordings, recordings } from '../../../../../e2e/support/dsh/recordings'
import { bytesOf } from '../logs/bytes'
import { FrameReader } from './frame-reader'
import { frameEnd, frameMagic, maxFrameBytes, pack } from './frames'
import { unpack } from './unpack'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) }

const forwards = (bytes: Buffer) => [...new FrameReader(bytesOf(bytes)).from(0)]
const backwards = (bytes: Buffer) => [...new FrameReader(bytesOf(bytes)).before(bytes.length)].reverse()
const contents = (batches) => batches.map(({ content }) => String(content))

/**
 * Short enough to be stored raw, so that the magic number survives inside its frame. What follows it promises a
 * checksum, or else it could be a sound frame by chance.
 */
const withMagic = fc
  .uint8Array({ minLength: 1, maxLength: 12 })
  .map((tail) => Buffer.concat([frameMagic, tail.with(0, tail[0] | 0b100)]))
const content = fc.oneof(
  withMagic,
  fc.string({ unit: 'binary', minLength: 1 }).map((text) => Buffer.from(text)),
  fc.integer({ min: 1, max: 300_000 }).map((length) => Buffer.alloc(length, 'a')),
)
const frame = fc.tuple(content, fc.boolean()).map(([bytes, sized]) => {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: Number(sized) }
  return { content: bytes, packed: zstdCompressSync(bytes, { params, pledgedSrcSize: bytes.length }) }
})
const frames = fc.array(frame, { minLength: 1, maxLength: 6 })

test.runIf(hasRecordings)('finds the frames of a log that dsh wrote', () => {
  const bytes = readFileSync(globSync(join(recordings, 'recorded-v0/**/*.zstd'))[0])
  expect(forwards(bytes).map(({ start }) => start)).toEqual([0, 164, 501, 11354, 11925, 12118, 12299, 12439, 12950])
  expect(contents(backwards(bytes)).map((text) => text.split('\n').length - 1)).toEqual([1, 6, 6, 1, 2, 2, 1, 8, 1])
})

test('a frame is torn until its last checksum byte is there', () => {
  const whole = pack('{"type":"turn/start"}\n')
  for (let length = 0; length < whole.length; length++) expect(frameEnd(whole.subarray(0, length), 0)).toBe('torn')
  expect(frameEnd(Buffer.concat([whole, whole]), 0)).toBe(whole.length)
})

test('a log cut anywhere gives its whole frames, from either end', async () => {
  await fc.assert(
    fc.property(frames, fc.nat(), (list, cut) => {
      const all = Buffer.concat(list.map(({ packed }) => packed))
      const bytes = all.subarray(0, cut % (all.length + 1))
      let end = 0
      const whole = contents(list.filter(({ packed }) => (end += packed.length) <= bytes.length))
      expect(contents(forwards(bytes))).toEqual(whole)
      expect(contents(backwards(bytes))).toEqual(whole)
    }),
    runs,
  )
})

test('damage to one frame costs that frame alone, and is reported', async () => {
  await fc.assert(
    fc.property(frames, fc.nat(), fc.nat(), fc.integer({ min: 1, max: 255 }), (list, which, where, flip) => {
      const index = which % list.length
      const packed = [...list.map((entry) => Buffer.from(entry.packed)), frameOf('last\n')]
      packed[index][where % packed[index].length] ^= flip
      const expected = [...contents(list), 'last\n']
      const bytes = Buffer.concat(packed)
      // Some header bits, such as those of the window size, change nothing.
      expect([expected, expected.with(index, 'damagedFrame')]).toContainEqual(
        contents(forwards(bytes)).filter((text, at) => !(text === 'damagedFrame' && at === index + 1)),
      )
      expect(contents(backwards(bytes))).toEqual(contents(forwards(bytes)))
    }),
    runs,
  )
})

test('any bytes divide into the same adjoining batches from either end', async () => {
  const cutFrame = fc.tuple(frame, fc.nat()).map(([{ packed }, cut]) => packed.subarray(0, cut % packed.length))
  const piece = fc.oneof(
    frame.map(({ packed }) => packed),
    cutFrame,
    withMagic,
    fc.uint8Array(),
  )
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat(pieces)
      const spans = (batches) => batches.map(({ start, end }) => [start, end])
      const batches = forwards(bytes)
      expect(batches.filter(({ start }, index) => start > (batches[index - 1]?.end ?? 0))).toEqual([])
      expect(spans(backwards(bytes))).toEqual(spans(batches))
    }),
    runs,
  )
})

test('a frame whose missing last byte happens to start the next one hides nothing', () => {
  const first = Array.from({ length: 2000 }, (_, index) => pack(`${index}`)).find(
    (bytes) => bytes.at(-1) === frameMagic[0],
  )
  const bytes = Buffer.concat([first.subarray(0, -1), pack('next')])
  const expected = [String(unpack(first)), 'next']
  expect([contents(forwards(bytes)), contents(backwards(bytes))]).toEqual([expected, expected])
})

test('frames larger than a read are found from either end', () => {
  const texts = [1, 200_000, 3, 70_000, 2 ** 17, 2 ** 20 + 5].map((length, index) =>
    Array.from({ length }, (_, at) => (Math.sin(at + index) * 1e9).toString(36).at(-3)).join(''),
  )
  const bytes = Buffer.concat(texts.map(frameOf))
  expect([contents(forwards(bytes)), contents(backwards(bytes))]).toEqual([texts, texts])
  const fleeting = new FrameReader(bytesOf(bytes)).from(0, { fleeting: true })
  expect(Array.from(fleeting, ({ content }) => String(content))).toEqual(texts)
})

test('a frame that unpacks past the limit is refused, and its neighbours are not', () => {
  const run = (last: number) => Buffer.from([0b010 | last, 0, 0x10, 0x61])
  const blocks = Array.from({ length: (maxFrameBytes / 2 ** 17) * 64 }, () => run(0))
  const bomb = Buffer.concat([frameMagic, Buffer.from([0, 0x58]), ...blocks, run(1)])
  expect(contents(forwards(Buffer.concat([pack('a'), bomb, pack('b')])))).toEqual(['a', 'largeFrame', 'b'])
  expect(unpack(Buffer.concat([frameMagic, Buffer.from([0, 0x58]), run(1)]))).toHaveLength(2 ** 17)
})

test('one frame leaves nothing behind for the next, whatever its size or state', () => {
  const damaged = Buffer.from(frameOf('a row that fails its checksum'))
  damaged[damaged.length - 1] ^= 1
  for (const size of [0, 1, 2 ** 20 - 1, 2 ** 20, 2 ** 20 + 1, 3 * 2 ** 20, 2]) {
    const text = 'xyz'.repeat(size).slice(0, size)
    const content = unpack(frameOf(text))
    expect([String(unpack(frameOf('next'))), unpack(damaged), String(content) === text]).toEqual([
      'next',
      'damagedFrame',
      true,
    ])
  }
})
