import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { frameOf, headerOf, projectKey, writeLog } from '../../../../../e2e/support/dsh/files'
import { outline, scratchHome } from '../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { ZstdDecoder } from '../logs/zstd'
import { bucketName, decodeSegment, dshHome, encodeSegment } from './paths'

const cwd = '/work/app'

async function listed(store) {
  const summaries = {}
  for (const file of (await store.scan()).files) {
    const summary = await store.refine(file)
    summaries[file.sessionId] = summary && { ...summary, updatedAt: undefined }
  }
  return Object.fromEntries(Object.entries(summaries).filter(([, summary]) => summary))
}

test.each([
  ['/home/me/app', '--home-me-app--'],
  ['/home/me/app/', '--home-me-app---'],
  ['/', '--root--'],
  ['/a//b:/c', '--a-b-c--'],
  ['/-x/-y', '--x--y--'],
  ['D:\\工作文件', '--D-~5DE5~4F5C~6587~4EF6--'],
  ['C:\\Users\\a b\\x~1', '--C-Users-a~0020b-x~007E1--'],
  ['/p/😀', '--p-~D83D~DE00--'],
  ['\\\\srv\\share', '--srv-share--'],
  [`/${'工'.repeat(60)}`, `--${'~5DE5'.repeat(50)}~--`],
  [undefined, '_no-cwd'],
])('the bucket of %s', (folder, bucket) => {
  expect([bucketName(folder), projectKey(folder)]).toEqual([bucket, bucket])
})

test('ids are escaped so that they lead nowhere else', () => {
  const ids = ['..', '../x', 'a~0041', '会话😀']
  expect(ids.map(encodeSegment).slice(0, 3)).toEqual(['~002E~002E', '..~002Fx', 'a~007E0041'])
  expect(ids.map(encodeSegment).map(decodeSegment)).toEqual(ids)
})

test('DSH_HOME counts unless it is blank', () => {
  const homes = [undefined, ' ', '~/x', '/opt/dsh'].map((DSH_HOME) => dshHome({ HOME: '/home/me', DSH_HOME }))
  expect(homes).toEqual(['/home/me/.dsh', '/home/me/.dsh', '/home/me/x', '/opt/dsh'])
})

test('lists root sessions and forks that have a prompt, and finds a subagent by its id', async () => {
  const { home, store, add } = scratchHome()
  expect(await store.scan()).toEqual({ files: [], problems: [] })
  add({ id: 'root/1', cwd })
  add({ id: 'nowhere' })
  add({ id: 'drive', cwd: 'c:\\app' })
  add({ id: 'fork', cwd, parentSession: 'root/1', isSeeded: true })
  add({ id: 'child', cwd, parentSession: 'root/1', origin: 'subagent', delegationDepth: 1 })
  writeLog(home, headerOf({ id: 'unprompted', cwd }), [[new RowMaker().add('sandbox/mode', { mode: 'read-only' })]])
  const blocked = new RowMaker()
  blocked.startTurn('Only\nqueued')
  writeLog(home, headerOf({ id: 'blocked', cwd }), [blocked.take()])
  symlinkSync(join(home, 'sessions'), join(home, 'sessions/loop'))
  expect(await listed(store)).toEqual({
    'root/1': { cwd, title: 'Question of root/1' },
    drive: { cwd: 'C:\\app', title: 'Question of drive' },
    nowhere: { cwd: '', title: 'Question of nowhere' },
    fork: { cwd, title: 'Question of fork', hint: { key: 'dsh.fork' } },
    blocked: { cwd, title: 'Only queued' },
  })
  expect(await store.locate('child')).toMatchObject({ sessionId: 'child' })
  for (const id of ['..', '', 'x'.repeat(1000), 'a\0b']) expect(await store.locate(id)).toBeUndefined()
})

test('the last title wins wherever it is, and stays while the log grows', async () => {
  const { home, store } = scratchHome()
  const rows = new RowMaker()
  const batches = [rows.exchange('First words', 'a'), [rows.add('session/title', { title: 'Renamed' })]]
  const path = writeLog(home, headerOf({ id: 's', cwd }), [...batches, rows.exchange('More', 'b').slice(1)])
  const file = await store.locate('s')
  expect([(await store.summarize(file)).title, (await store.refine(file)).title]).toEqual(['First words', 'Renamed'])
  appendFileSync(path, frameOf(rows.exchange('Again', 'c')))
  expect((await store.summarize(file)).title).toBe('Renamed')
  writeLog(home, headerOf({ id: 's', cwd }), [new RowMaker().exchange('Replaced', 'a')])
  expect((await store.summarize(file)).title).toBe('Replaced')
})

test('a session’s setup is its last model and mode', async () => {
  const { home, store } = scratchHome()
  const rows = new RowMaker()
  const modes = ['read-only', 'workspace-write'].map((mode) => [rows.add('sandbox/mode', { mode })])
  writeLog(home, headerOf({ id: 's', cwd }), [modes[0], new RowMaker().exchange('Hello', 'Hi'), modes[1]])
  expect(await store.setup(await store.locate('s'))).toEqual({ model: 'deepseek-v4-flash', mode: 'workspace-write' })
})

test('the highest generation stands for a session', async () => {
  const { store, add } = scratchHome()
  for (const version of [0, 3, 4]) add({ id: 'migrated', cwd, version })
  add({ id: 'old', cwd, version: 3 })
  for (const version of [4, 10]) add({ id: 'new', cwd, version })
  writeFileSync(join(dirname(add({ id: 'plain', cwd }, { packed: false })), 'session.v9.jsonl.tmp'), '')
  expect(await listed(store)).toEqual({
    migrated: { cwd, title: 'Question of migrated' },
    plain: { cwd, title: 'Question of plain' },
    old: { cwd, hint: { key: 'dsh.olderLog', values: { generation: 3 } } },
    new: { cwd, hint: { key: 'dsh.newerLog', values: { generation: 10 } } },
  })
})

test('a damaged or empty log is listed with a hint, and hides no other', async () => {
  const { store, add } = scratchHome()
  add({ id: 'sound', cwd })
  writeFileSync(add({ id: 'empty', cwd }), '')
  const path = add({ id: 'damaged', cwd })
  writeFileSync(path, readFileSync(path).fill(0, 10, 20))
  expect(await listed(store)).toMatchObject({
    sound: { title: 'Question of sound' },
    empty: { hint: { key: 'dsh.noHeader' } },
    damaged: { title: 'Question of damaged', hint: { key: 'dsh.noHeader' } },
  })
})

test('a model is missing only where the patch files of the acp profile rule it out', async () => {
  const { home, store } = scratchHome()
  for (const id of ['deepseek-official/unlisted', 'acme/kept', 'acme/gone', 'open/any', 'other/any']) {
    const rows = new RowMaker()
    const first = rows.exchange('Hello', 'Hi')
    const [provider, model] = id.split('/')
    rows.route = { provider, model }
    rows.requestHeader('change')
    writeLog(home, headerOf({ id, cwd }), [first, rows.take()])
  }
  const missing = async () =>
    Object.entries(await listed(store)).flatMap(([id, { hint }]) => (hint?.key === 'dsh.model-missing' ? id : []))
  const patch = (folder: string, text: string) => {
    mkdirSync(join(home, folder), { recursive: true })
    writeFileSync(join(home, folder, 'cordis.patch.yml'), text)
  }
  const providers = (text: string) => `\uFEFF- id: llm-pi-ai\r\n  config:\r\n    providers: ${text}\r\n`
  patch('profiles/web', providers('{ other: {} }'))
  patch('profiles/acp', providers('{ acme: { models: [{ id: kept }] }, open: { key: !!js env.KEY } }'))
  expect(await missing()).toEqual(['acme/gone', 'other/any'])
  patch('.', providers('{ other: {} }'))
  expect(await missing()).toEqual(['acme/gone', 'acme/kept', 'open/any'])
  for (const unknown of ['!!js loadProviders()', '{ broken']) {
    patch('.', providers(unknown))
    expect(await missing()).toEqual([])
  }
})

test('a patch can move the root', async () => {
  const { folder, home, store } = scratchHome()
  writeLog(join(folder, 'moved'), headerOf({ id: 's', cwd }), [new RowMaker().exchange('Hello', 'Hi')])
  mkdirSync(home)
  const root = join(folder, 'moved/sessions')
  writeFileSync(join(home, 'cordis.patch.yml'), `- id: session-persistence-jsonl\n  config:\n    root: ${root}\n`)
  expect([Object.keys(await listed(store)), store.roots[0]]).toEqual([['s'], root])
})

test('tells what a changed path affects, and follows a session to another bucket', async () => {
  const { home, store, add } = scratchHome()
  const path = add({ id: 'a b', cwd })
  const beside = (name: string) => join(dirname(path), name)
  const paths = [path, beside('session.lock'), beside('x.tmp'), beside('..'), join(home, 'storages')]
  expect(paths.map(store.affects)).toEqual([{ sessionId: 'a b' }, 'holders', undefined, 'unknown', undefined])
  rmSync(dirname(path), { recursive: true })
  const moved = add({ id: 'a b', cwd: '/elsewhere' })
  expect((await store.locate('a b', path)).path).toBe(moved)
})

test('a session has the time of its last turn, and the rows of a resume raise no notice', async () => {
  const { home, store, read } = scratchHome()
  const rows = new RowMaker()
  const turn = rows.exchange('Hello', 'Hi')
  const { time } = turn.at(-1)
  const later = ['session/end-seed', 'subagent-name/bound', 'web/deepseek-search-llm-request'].map((type) =>
    rows.add(type, {}, { time: time + 60_000 }),
  )
  writeLog(home, headerOf({ id: 's', cwd }), [turn, later])
  expect(await store.summarize(await store.locate('s'))).toMatchObject({ updatedAt: time })
  expect(outline((await read('s')).rows)).toEqual(['> Hello', 'Hi', '= completed'])
})

test('sessions are archived as dsh’s own interface has them', async () => {
  const { home, store, add } = scratchHome()
  for (const id of ['a', 'b']) add({ id, cwd })
  await listed(store)
  const path = join(home, 'storages/workspace.json')
  mkdirSync(dirname(path))
  writeFileSync(path, JSON.stringify({ global: { archivedSessionIds: ['a'] } }))
  expect([store.affects(path), store.retitled()]).toEqual(['titles', ['a']])
  const { a, b } = await listed(store)
  expect([a.archived, b.archived]).toEqual([true, undefined])
})

test('logs that dsh has left for SQLite give a notice in place of their history', async () => {
  const { home, store, add, read } = scratchHome()
  add({ id: 's', cwd })
  const patch = join(home, 'cordis.patch.yml')
  writeFileSync(
    patch,
    "- insert:\n    - id: session-persistence-sqlite\n      config:\n        root: !!js dshHomePath('sessions')\n",
  )
  expect((await store.scan()).problems).toEqual([{ key: 'dsh.sqlite' }])
  expect(outline((await read('s')).rows)).toEqual(['! dsh.sqlite'])
  appendFileSync(patch, '- id: session-persistence-sqlite\n  disabled: true\n')
  expect(outline((await read('s')).rows)[0]).toBe('> Question of s')
})

test('a fault in the decoder is not taken for damage to the log', async () => {
  const { add, read } = scratchHome()
  add({ id: 's', cwd })
  vi.spyOn(ZstdDecoder.prototype, 'pieces').mockImplementationOnce(() => {
    throw new TypeError('No handle')
  })
  await expect(read('s')).rejects.toThrow('No handle')
  vi.restoreAllMocks()
  expect(outline((await read('s')).rows)[0]).toBe('> Question of s')
})
