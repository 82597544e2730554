import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { createLibrary } from '../../library/create'
import { followPrompts, watchList } from '../../library/fixtures/listeners'
import { PlainStore } from './fixtures/plain-store'
import { logSource } from './source'

vi.mock('node:fs', async (original) => {
  const real = await original()
  return { ...real, watch: vi.fn(real.watch) }
})

let home, store, library

beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'rejoin-source-'))
  store = new PlainStore(join(home, 'one/deep/logs'))
  library = createLibrary({}, {}, [{ id: 'one', source: async () => logSource(store) }])
})

afterEach(async () => {
  await library.close()
  vi.mocked(fs.watch).mockReset()
  fs.rmSync(home, { recursive: true })
})

const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 })
const ref = { machine: '.', agent: 'one', sessionId: 'a' }

test('follows a store that is made, deleted and made again after launch, past a symlink loop', async () => {
  const list = watchList(library)
  await eventually(() => list.patches.at(-1)?.complete).toBe(true)
  for (const title of ['First', 'Second']) {
    store.write('a', `${title}\n`)
    fs.symlinkSync(store.roots[0], join(store.roots[0], 'folder/loop'))
    await eventually(list.titles).toEqual([title])
    const path = store.write('b', 'Another\n')
    await eventually(list.titles).toEqual([title, 'Another'])
    fs.rmSync(path)
    await eventually(list.titles).toEqual([title])
    fs.rmSync(join(home, 'one'), { recursive: true })
    await eventually(list.titles).toEqual([])
  }
})

test('a title that is kept outside the log is read again when it changes', async () => {
  const titles = join(home, 'titles')
  let given
  fs.writeFileSync(titles, 'First')
  store.roots.push(titles)
  store.affects = (path) => (path === titles ? 'titles' : undefined)
  store.summarize = async () => ({ cwd: '', title: (given = fs.readFileSync(titles, 'utf8')) })
  store.retitled = () => (given === fs.readFileSync(titles, 'utf8') ? [] : ['a'])
  store.write('a', 'Prompt\n')
  const list = watchList(library)
  for (const title of ['First', 'Second', 'Third']) {
    fs.writeFileSync(titles, title)
    await eventually(list.titles).toEqual([title])
  }
})

test('with no watcher to be had, polls find new sessions and turns', async () => {
  vi.mocked(fs.watch).mockImplementation(() => {
    throw Object.assign(new Error('System limit for number of file watchers reached'), { code: 'ENOSPC' })
  })
  store.write('a', 'First\n')
  const list = watchList(library)
  const seen = await followPrompts(library, ref)
  await eventually(list.titles).toEqual(['First'])
  store.write('a', 'More\n')
  store.write('b', 'Second\n')
  await eventually(() => seen).toEqual(['More'])
  await eventually(list.titles).toEqual(['First', 'Second'])
})

describe('following', () => {
  test('gives each row once, and waits for a half-written one', async () => {
    store.write('a', 'Old\n')
    const seen = await followPrompts(library, ref)
    store.write('a', 'One\nTw')
    await eventually(() => seen).toEqual(['One'])
    store.write('a', 'o\nThree\n')
    await eventually(() => seen).toEqual(['One', 'Two', 'Three'])
  })

  test.each(
    Object.entries({
      truncated: (path) => fs.truncateSync(path, 2),
      deleted: (path) => fs.rmSync(path),
      moved: (path) => fs.renameSync(join(path, '..'), join(path, '../../elsewhere')),
      replaced: (path) => {
        fs.writeFileSync(`${path}.new`, 'Something else entirely\n')
        fs.renameSync(`${path}.new`, path)
      },
    }),
  )('ends as stale when the log is %s', async (_, harm) => {
    const path = store.write('a', 'Old\n')
    const seen = await followPrompts(library, ref)
    store.write('a', 'One\n')
    await eventually(() => seen).toEqual(['One'])
    harm(path)
    await eventually(() => seen).toEqual(['One', 'stale'])
  })
})
