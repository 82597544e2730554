import { EventEmitter } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { MessageChannel } from 'node:worker_threads'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { serveThread } from '../threads/thread'
import { createLibrary } from './create'
import { followPrompts, watchList } from './fixtures/listeners'
import { itemsOf, MemorySource } from './fixtures/memory-source'
import { remoteLibrary } from './remote'

let source, other, library

const libraryOf = (sources) =>
  createLibrary(
    {},
    {},
    Object.entries(sources).map(([id, source]) => ({ id, source: async () => source })),
  )

beforeEach(() => {
  source = new MemorySource()
  other = new MemorySource()
  library = libraryOf({ one: source, two: other })
})

afterEach(() => library.close())

const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 })
const ref = { machine: '.', agent: 'one', sessionId: 'a' }

describe('the list', () => {
  test('sends the newest sessions before it has read the rest, and reads each once', async () => {
    for (let index = 1; index <= 300; index++) source.write(`s${index}`, [`Title ${index}`], index)
    let readByFirstRows
    const patches = []
    library.watch((patch) => {
      if (patch.upserts.length > 0) readByFirstRows ??= source.summarized.length
      patches.push(patch)
    })
    await eventually(() => patches.at(-1)?.complete).toBe(true)
    const upserts = patches.flatMap((patch) => patch.upserts)
    expect(readByFirstRows).toBeLessThan(50)
    expect(upserts.map(({ title }) => title)).toEqual(Array.from({ length: 300 }, (_, index) => `Title ${300 - index}`))
    await library.list({})
    expect(source.summarized).toHaveLength(300)
  })

  test('reads the rest once the first screen is shown', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    for (let index = 1; index <= 300; index++) source.write(`s${index}`, [`Title ${index}`], index)
    const complete = new Promise((resolve) => library.watch((patch) => patch.complete && resolve(undefined)))
    for (let turn = 0; turn < 100; turn++) await new Promise(setImmediate)
    expect(source.summarized).toHaveLength(48)
    await library.prioritize([{ ...ref, sessionId: 's300' }])
    await complete
    expect(source.summarized).toHaveLength(300)
  })

  test('the first screen is that of all sources together', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    const sources = Array.from({ length: 6 }, () => new MemorySource())
    for (let index = 1; index <= 600; index++) sources[index % 6].write(`s${index}`, [`Title ${index}`], index)
    const mixed = libraryOf(sources)
    onTestFinished(() => mixed.close())
    const times = []
    mixed.watch(({ upserts }) => times.push(...upserts.map(({ updatedAt }) => updatedAt)))
    for (let turn = 0; turn < 100; turn++) await new Promise(setImmediate)
    expect(times.filter((time) => time > 600 - 48)).toHaveLength(48)
    expect(sources.flatMap(({ summarized }) => summarized).length).toBeLessThan(64)
    await vi.advanceTimersByTimeAsync(600)
    expect((await mixed.list({})).upserts).toHaveLength(600)
  })

  test('a list with a limit reads few sessions, and as many more as its folder takes', async () => {
    for (let index = 1; index <= 300; index++) source.write(`s${index}`, [`Title ${index}`], index)
    const { upserts } = await library.list({}, 2)
    expect(upserts.map(({ title }) => title)).toEqual(['Title 300', 'Title 299'])
    expect(source.summarized.length).toBeLessThan(10)

    source.summarize = async ({ sessionId }) => ({ cwd: sessionId.length === 2 ? '/old' : '/new', title: sessionId })
    expect((await library.list({ cwd: '/old' }, 2)).upserts.map(({ title }) => title)).toEqual(['s9', 's8'])
  })

  test('goes by the last turn, also under a limit, though old sessions were written to since', async () => {
    for (let index = 1; index <= 300; index++) source.write(`s${index}`, [`Title ${index}`], index, index)
    for (let index = 1; index <= 20; index++) source.write(`s${index}`, [], 1000 + index, index)
    source.write('s100', [], 100, 5000)
    const { upserts } = await library.list({}, 2)
    expect(upserts.map(({ updatedAt }) => updatedAt)).toEqual([300, 299])
    expect(source.summarized.length).toBeLessThan(30)
    const times = (await library.list({})).upserts.map(({ updatedAt }) => updatedAt)
    expect(times).toEqual(Array.from({ length: 300 }, (_, index) => 300 - index))
  })

  test('a change that moves no turn is no news', async () => {
    source.write('a', ['Title'], 10, 10)
    const list = watchList(library)
    await eventually(() => list.patches.at(-1)?.complete).toBe(true)
    source.write('a', [], 20, 10)
    await eventually(() => source.summarized).toHaveLength(2)
    source.write('a', ['More'], 30, 30)
    const times = () => list.patches.flatMap(({ upserts }) => upserts.map(({ updatedAt }) => updatedAt))
    await eventually(times).toEqual([10, 30])
  })

  test('a damaged session, and a source that fails, is silent or cannot be opened, hide nothing else', async () => {
    source.write('a', ['Fine'])
    source.write('b', ['damaged'])
    source.write('empty', [])
    other.list = () => Promise.reject(new Error('Broken'))
    const silent = Object.assign(new MemorySource(), { list: () => new Promise(() => {}) })
    library = libraryOf({ three: silent, one: source, two: other, four: Promise.reject(new Error('Locked')) })
    const list = watchList(library)
    await eventually(list.titles).toEqual(['Fine'])
    await eventually(() => list.patches.at(-1).hints).toMatchObject({
      one: { key: 'library.unreadable', values: { count: 1 }, detail: 'b: Not a session' },
      two: { values: { cause: 'Broken' } },
      four: { values: { cause: 'Locked' } },
    })
  })

  test('moves to the source that an agent’s environment names', async () => {
    source.write('a', ['Old'])
    other.write('b', ['New'])
    library = createLibrary({}, {}, [{ id: 'one', source: async ({ MOVED }) => (MOVED ? other : source) }])
    const list = watchList(library)
    await eventually(list.titles).toEqual(['Old'])
    await library.setEnvironment({}, { one: { MOVED: '1' } })
    await eventually(list.titles).toEqual(['New'])
    await library.setEnvironment({}, { two: { MOVED: '1' } })
    await eventually(list.titles).toEqual(['Old'])
    await library.setEnvironment({ MOVED: '1' })
    await eventually(list.titles).toEqual(['New'])
  })

  test('refines the rows on screen ahead of newer ones', async () => {
    for (let index = 1; index <= 20; index++) source.write(`s${index}`, ['Rough'], index)
    const order = []
    source.refine = async ({ sessionId }) => {
      if (order.push(sessionId) === 1) await library.prioritize([{ machine: '.', agent: 'one', sessionId: 's3' }])
      return { cwd: '', title: 'Refined' }
    }
    const list = watchList(library)
    await eventually(list.titles).toEqual(Array(20).fill('Refined'))
    expect(order.slice(0, 3)).toEqual(['s20', 's3', 's19'])
  })

  test('polls find a dead holder and a lost folder', async () => {
    source.cwd = fs.mkdtempSync(join(tmpdir(), 'rejoin-library-'))
    source.held = [{ sessionId: 'a' }]
    source.write('a', ['First'])
    const list = watchList(library)
    await eventually(() => list.sessions.get('one:a')?.held).toBe(true)
    expect(list.sessions.get('one:a').folderMissing).toBeUndefined()

    source.held = []
    fs.rmdirSync(source.cwd)
    await eventually(() => list.sessions.get('one:a').folderMissing).toBe(true)
    await eventually(() => list.sessions.get('one:a').held).toBeUndefined()
  })
})

test('following gives each row once, and ends as stale when the session goes', async () => {
  source.write('a', ['Old'])
  const seen = await followPrompts(library, ref)
  source.write('a', ['One'])
  source.write('a', ['Two', 'Three'])
  await eventually(() => seen).toEqual(['One', 'Two', 'Three'])
  source.delete('a')
  await eventually(() => seen).toEqual(['One', 'Two', 'Three', 'stale'])
})

test('search reads only a source’s candidates, and all of a source that has none to give', async () => {
  source.write('a', ['Title', 'A needle'], 2)
  other.write('b', ['Title', 'Another needle'], 1)
  const page = vi.spyOn(source, 'page')
  const candidates = { count: 1, last: async () => itemsOf(['Title', 'A needle']) }
  source.search = { start: async () => ({ next: async () => candidates }) }
  const results = []
  await new Promise((resolve) =>
    library.search({ text: 'needle' }, (progress) => {
      results.push(...progress.results)
      if (progress.done) resolve()
    }),
  )
  expect(results).toMatchObject([{ matches: [{ before: 'A ' }] }, { matches: [{ before: 'Another ' }] }])
  expect(page).not.toHaveBeenCalled()
})

test('after its thread crashes, the list and a followed session carry on, and a call in flight says why it failed', async () => {
  let crash
  library = remoteLibrary([{}], () => {
    const { port1, port2 } = new MessageChannel()
    const inner = libraryOf({ one: source })
    serveThread({ ...inner, setup: () => new Promise(() => {}) }, port2)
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
  source.write('a', ['Kept'], 2)
  source.write('b', ['Gone'], 1)
  const list = watchList(library)
  const seen = await followPrompts(library, ref)
  source.write('a', ['Before'])
  await eventually(() => seen).toEqual(['Before'])
  await eventually(list.titles).toEqual(['Kept', 'Gone'])

  const inFlight = library.setup(ref).catch(({ problem }) => problem)
  await crash()
  source.delete('b')
  source.write('a', ['Meanwhile'])
  expect(await inFlight).toMatchObject({ key: 'library.crashed', detail: 'Out of memory' })
  await eventually(() => seen).toEqual(['Before', 'Meanwhile'])
  await eventually(list.titles).toEqual(['Kept'])
  await expect(library.page({ machine: '.', agent: 'one', sessionId: 'b' })).rejects.toMatchObject({
    problem: { key: 'library.noLog' },
  })
})
