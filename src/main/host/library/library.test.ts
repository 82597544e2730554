import { EventEmitter } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { MessageChannel } from 'node:worker_threads'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { serve } from '../threads/serve'
import { createLibrary } from './create'
import { PlainStore } from './fixtures/plain-store'
import { servedLibrary } from './protocol'
import { remoteLibrary } from './remote'

vi.mock('node:fs', async (original) => {
  const real = await original()
  return { ...real, watch: vi.fn(real.watch) }
})

let home, store, other, library

beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'rejoin-library-'))
  store = new PlainStore('one', join(home, 'one/deep/logs'))
  other = new PlainStore('two', join(home, 'two'))
  library = createLibrary({}, () => [store, other])
})

afterEach(async () => {
  await library.close()
  vi.mocked(fs.watch).mockReset()
  fs.rmSync(home, { recursive: true })
})

const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 })
const ref = { machine: '.', agent: 'one', sessionId: 'a' }

function watchList() {
  const list = { patches: [], sessions: new Map(), titles: () => [...list.sessions.values()].map(({ title }) => title) }
  library.watch((patch) => {
    list.patches.push(patch)
    for (const key of patch.removed) list.sessions.delete(key)
    for (const session of patch.upserts) list.sessions.set(`${session.agent}:${session.sessionId}`, session)
  })
  return list
}

async function followLog() {
  const seen = []
  library.follow(ref, await library.end(ref), (change) =>
    seen.push(...(change === 'stale' ? [change] : change.map(({ id }) => id))),
  )
  return seen
}

describe('the list', () => {
  test('sends the newest sessions before it has read the rest, and reads each log once', async () => {
    for (let index = 1; index <= 300; index++) store.write(`s${index}`, `Title ${index}\n`, index)
    let readByFirstRows
    const patches = []
    library.watch((patch) => {
      if (patch.upserts.length > 0) readByFirstRows ??= store.summarized.length
      patches.push(patch)
    })
    await eventually(() => patches.at(-1)?.complete).toBe(true)
    const upserts = patches.flatMap((patch) => patch.upserts)
    expect(readByFirstRows).toBeLessThan(50)
    expect(upserts.map(({ title }) => title)).toEqual(Array.from({ length: 300 }, (_, index) => `Title ${300 - index}`))
    await library.list({})
    expect(store.summarized).toHaveLength(300)
  })

  test('a list with a limit reads few logs, and as many more as its folder takes', async () => {
    for (let index = 1; index <= 300; index++) store.write(`s${index}`, `Title ${index}\n`, index)
    const { upserts } = await library.list({}, 2)
    expect(upserts.map(({ title }) => title)).toEqual(['Title 300', 'Title 299'])
    expect(store.summarized.length).toBeLessThan(10)

    store.summarize = async ({ sessionId }) => ({ cwd: sessionId.length === 2 ? '/old' : '/new', title: sessionId })
    expect((await library.list({ cwd: '/old' }, 2)).upserts.map(({ title }) => title)).toEqual(['s9', 's8'])
  })

  test('a damaged log, a failing store and a silent one hide nothing else', async () => {
    store.write('a', 'Fine\n')
    store.write('b', 'damaged\n')
    store.write('empty', '')
    other.scan = () => Promise.reject(new Error('Broken'))
    const silent = Object.assign(new PlainStore('three', home), { scan: () => new Promise(() => {}) })
    library = createLibrary({}, () => [silent, store, other])
    const list = watchList()
    await eventually(list.titles).toEqual(['Fine'])
    await eventually(() => list.patches.at(-1).hints).toMatchObject({
      one: { key: 'library.unreadable', values: { count: 1 }, detail: 'b: Not a log' },
      two: { values: { cause: 'Broken' } },
    })
  })

  test('follows a store that is made, deleted and made again after launch, past a symlink loop', async () => {
    const list = watchList()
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

  test('moves to the stores of a new environment', async () => {
    store.write('a', 'Old\n')
    other.write('b', 'New\n')
    library = createLibrary({}, ({ MOVED }) => [MOVED ? other : store])
    const list = watchList()
    await eventually(list.titles).toEqual(['Old'])
    await library.setEnvironment({ MOVED: '1' })
    await eventually(list.titles).toEqual(['New'])
  })

  test('refines the rows on screen ahead of newer ones', async () => {
    for (let index = 1; index <= 20; index++) store.write(`s${index}`, 'Rough\n', index)
    const order = []
    store.refine = async ({ sessionId }) => {
      if (order.push(sessionId) === 1) await library.prioritize([{ machine: '.', agent: 'one', sessionId: 's3' }])
      return { cwd: '', title: 'Refined' }
    }
    const list = watchList()
    await eventually(list.titles).toEqual(Array(20).fill('Refined'))
    expect(order.slice(0, 3)).toEqual(['s20', 's3', 's19'])
  })

  test('with no watcher to be had, polls find new sessions and turns, a dead holder and a lost folder', async () => {
    vi.mocked(fs.watch).mockImplementation(() => {
      throw Object.assign(new Error('System limit for number of file watchers reached'), { code: 'ENOSPC' })
    })
    fs.mkdirSync((store.cwd = join(home, 'project')))
    store.held = [{ sessionId: 'a' }]
    store.write('a', 'First\n')
    const list = watchList()
    const seen = await followLog()
    await eventually(() => list.sessions.get('one:a')?.held).toBe(true)
    expect(list.sessions.get('one:a').folderMissing).toBeUndefined()

    store.held = []
    fs.rmdirSync(store.cwd)
    store.write('a', 'More\n')
    store.write('b', 'Second\n')
    await eventually(() => seen).toEqual(['More'])
    await eventually(list.titles).toEqual(['First', 'Second'])
    await eventually(() => list.sessions.get('one:a').folderMissing).toBe(true)
    await eventually(() => list.sessions.get('one:a').held).toBeUndefined()
  })
})

describe('following', () => {
  test('gives each row once, and waits for a half-written one', async () => {
    store.write('a', 'Old\n')
    const seen = await followLog()
    store.write('a', 'One\nTw')
    await eventually(() => seen).toEqual(['One'])
    store.write('a', 'o\nThree\n')
    await eventually(() => seen).toEqual(['One', 'Two', 'Three'])
  })

  test.each(
    Object.entries({
      truncated: (path) => fs.truncateSync(path, 2),
      deleted: (path) => fs.rmSync(path),
      replaced: (path) => {
        fs.writeFileSync(`${path}.new`, 'Something else entirely\n')
        fs.renameSync(`${path}.new`, path)
      },
    }),
  )('ends as stale when the log is %s', async (_, harm) => {
    const path = store.write('a', 'Old\n')
    const seen = await followLog()
    store.write('a', 'One\n')
    await eventually(() => seen).toEqual(['One'])
    harm(path)
    await eventually(() => seen).toEqual(['One', 'stale'])
  })
})

test('after its thread crashes, the list and a followed log carry on, and a call in flight says why it failed', async () => {
  let crash
  library = remoteLibrary({}, () => {
    const { port1, port2 } = new MessageChannel()
    const inner = createLibrary({}, () => [store])
    serve((emit) => servedLibrary({ ...inner, setup: () => new Promise(() => {}) }, emit), port2)
    const worker = Object.assign(new EventEmitter(), {
      postMessage: (request) => port1.postMessage(request),
      async terminate() {
        port1.close()
        await inner.close()
        worker.emit('exit')
      },
    })
    port1.on('message', (reply) => worker.emit('message', reply))
    crash = () => worker.emit('error', new Error('Out of memory')) && worker.terminate()
    return worker
  })
  store.write('a', 'Kept\n', 2)
  const gone = store.write('b', 'Gone\n', 1)
  const list = watchList()
  const seen = await followLog()
  store.write('a', 'Before\n')
  await eventually(() => seen).toEqual(['Before'])
  await eventually(list.titles).toEqual(['Kept', 'Gone'])

  const inFlight = library.setup(ref).catch(({ problem }) => problem)
  await crash()
  fs.rmSync(gone)
  store.write('a', 'Meanwhile\n')
  expect(await inFlight).toMatchObject({ key: 'library.crashed', detail: 'Out of memory' })
  await eventually(() => seen).toEqual(['Before', 'Meanwhile'])
  await eventually(list.titles).toEqual(['Kept'])
  await expect(library.page({ machine: '.', agent: 'one', sessionId: 'b' })).rejects.toMatchObject({
    problem: { key: 'library.noLog' },
  })
})
