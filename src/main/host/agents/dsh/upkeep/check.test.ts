import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { frameOf, listStore } from '../../../../../../e2e/support/dsh/files'
import { contentsOf, scratchHome } from '../../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../../e2e/support/dsh/rows'
import { dshUpkeep } from '.'

const cwd = '/work/app'
const check = async ({ env }) => (await dshUpkeep.check(env)).map(({ level, problem }) => `${level} ${problem.key}`)

test('a sound store has no findings, and is left as it was', async () => {
  const scratch = scratchHome()
  expect(await check(scratch)).toEqual([])
  for (const version of [0, 3, 4]) scratch.add({ id: 'a b', cwd, version })
  const directory = dirname(scratch.add({ id: 'nowhere' }))
  for (const name of ['session.lock', 'session.v4.jsonl.zstd.tmp']) fs.writeFileSync(join(directory, name), '')
  // dsh accepts a bucket that is reached through a link.
  const bucket = dirname(dirname(scratch.add({ id: 'linked', cwd: '/linked' })))
  fs.renameSync(bucket, `${bucket}real`)
  fs.symlinkSync(`${bucket}real`, bucket)
  const before = contentsOf(scratch.home)
  expect(await check(scratch)).toEqual([])
  expect(contentsOf(scratch.home)).toEqual(before)
})

const breaksListing = {
  otherBucket: (path) => fs.renameSync(join(path, '../..'), join(path, '../../../--work-new--')),
  misplaced: (path) => fs.renameSync(dirname(path), `${dirname(path)}-renamed`),
  duplicate: (_, { add }) => add({ id: 's', cwd: '/other' }),
  stray: (path) => fs.copyFileSync(path, join(path, '../../flat.jsonl.zstd')),
  bothEncodings: (_, { add }) => add({ id: 's', cwd, version: 3 }, { packed: false }),
  otherEncoding: (_, { add }) => add({ id: 'plain', cwd }, { packed: false }),
  otherVersion: (path) => fs.renameSync(path, path.replace('v4', 'v3')),
  noHeader: (path) => fs.writeFileSync(path, frameOf('{"type":"session",\n')),
}

test.each(Object.entries(breaksListing))('finds what breaks dsh’s listing: %s', async (key, damage) => {
  const scratch = scratchHome()
  scratch.add({ id: 'sound', cwd: '/elsewhere' })
  damage(scratch.add({ id: 's', cwd }), scratch)
  expect(() => listStore(scratch.home)).toThrow(/corrupt|duplicate/)
  expect(await check(scratch)).toEqual([`fault dsh.check.${key}`])
})

test.each([
  ['an empty file', () => Buffer.alloc(0), 'fault dsh.check.noHeader'],
  ['a header that is no object', () => frameOf('null\n'), 'fault dsh.check.noHeader'],
  ['a wrong checksum', (log) => log.with(-1, log.at(-1) ^ 1), 'fault dsh.check.damaged'],
  ['a row that is not JSON', (log) => Buffer.concat([log, frameOf('{oops\n')]), 'fault dsh.check.damaged'],
  ['a write cut short', (log) => log.subarray(0, -3), 'warning dsh.check.cutOff'],
])('reports %s', async (_, damage, found) => {
  const scratch = scratchHome()
  const path = scratch.add({ id: 's', cwd })
  fs.writeFileSync(path, damage(fs.readFileSync(path)))
  expect(await check(scratch)).toEqual([found])
})

test('counts the messages with the retired source by producer, each once', async () => {
  const { env, add } = scratchHome()
  const append = (path: string, plugins: string[]) => {
    const rows = new RowMaker()
    for (const plugin of plugins) {
      const { data } = rows.inject('plugin', 'Hint', { plugin })
      rows.add('agent/inbox/spliced', { inserted: [data] })
    }
    rows.inject('plugin:fine', 'It says {"kind":"plugin"}')
    fs.appendFileSync(path, frameOf(rows.take()))
  }
  append(add({ id: 'a', cwd }), ['x', 'y', 'x'])
  append(add({ id: 'b', cwd }), ['x'])
  append(add({ id: 'old', cwd, version: 3 }), ['z'])
  expect((await dshUpkeep.check(env)).map(({ level, problem }) => [level, problem.values])).toEqual([
    ['fault', { producer: 'x', count: 3 }],
    ['fault', { producer: 'y', count: 1 }],
    ['warning', { producer: 'z', count: 1 }],
  ])
})
