import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { crc32 } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { electronPath } from '../../../../../bin/electron.js'
import { scratchOpencode } from '../../../../../e2e/support/opencode-store.ts'
import { exchange } from '../../../../../e2e/support/stores.ts'
import { Database } from './database'
import { createSource } from './source'

const filesIn = (folder) =>
  readdirSync(folder).map((name) => [
    name,
    statSync(join(folder, name)).mtimeMs,
    crc32(readFileSync(join(folder, name))),
  ])

const problemOf = (promise) =>
  promise.then(
    ({ problems }) => problems[0],
    ({ problem }) => problem,
  )

/** Connections of one process share their locks, so only another process is a true writer. */
function inWriter(path, sql) {
  const script = `const db = new sqlite.DatabaseSync(process.argv[1]); console.log(JSON.stringify(db.prepare(process.argv[2]).get() ?? 0))`
  return JSON.parse(
    execFileSync(process.execPath, ['-e', `sqlite = require('node:sqlite'); ${script}`, path, sql], { env: {} }),
  )
}

test.for([
  'SELECT * FROM credential',
  'SELECT count(*) FROM credential',
  'SELECT (SELECT value FROM credential) FROM session',
  'SELECT * FROM logins',
  "SELECT * FROM pragma_table_info('credential')",
  "ATTACH ':memory:' AS other",
  'PRAGMA wal_checkpoint',
  'DELETE FROM session',
])('SQLite refuses %s', (sql) => {
  const { path, database } = scratchOpencode()
  database.exec("INSERT INTO credential VALUES ('a', 'secret'); CREATE VIEW logins AS SELECT value FROM credential")
  expect(() => new Database(path).read((snapshot) => snapshot.all(sql))).toThrow(/prohibited|not authorized/)
})

test('listing and searching again compile no statement', async () => {
  const { env, write } = scratchOpencode()
  write({ turns: [exchange('High tide'), exchange('Low tide')] })
  // SQLite asks the authorizer whenever it compiles.
  const { prototype } = process.getBuiltinModule('node:sqlite').DatabaseSync
  const { value: setAuthorizer } = Object.getOwnPropertyDescriptor(prototype, 'setAuthorizer')
  const asked = vi.fn(() => 0)
  const spy = vi.spyOn(prototype, 'setAuthorizer').mockImplementation(function (this) {
    setAuthorizer.call(this, asked)
  })
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => {
    spy.mockRestore()
    vi.useRealTimers()
  })
  const source = createSource(env)
  async function look() {
    const { sessions } = await source.list()
    const run = await source.search.start(sessions, { text: 'tide', toolOutput: false })
    const candidates = await run.next(sessions[0])
    const prompts = (await candidates.holding(['low']).last(4)).filter(({ type }) => type === 'user')
    expect(prompts).toMatchObject([{ blocks: [{ text: 'Low tide' }] }])
    return asked.mock.calls.splice(0).length
  }
  expect(await look()).toBeGreaterThan(0)
  expect(await look()).toBe(0)
})

test.for(['has closed', 'was killed'])('looking changes no file once OpenCode %s', async (how) => {
  const { home, path, database, write } = scratchOpencode()
  const { sessionId } = write({ turns: [exchange('Hello')] })
  if (how === 'has closed') database.close()
  // What is in the write-ahead log of a copy has no writer either. The name is one that a URL has to escape.
  const folder = join(home, 'a #copy?%/opencode')
  cpSync(dirname(path), folder, { recursive: true })
  const before = filesIn(folder)
  expect(before).toHaveLength(how === 'has closed' ? 1 : 3)
  const source = createSource({ XDG_DATA_HOME: dirname(folder) })
  expect((await source.list()).sessions).toMatchObject([{ sessionId }])
  expect((await source.page(await source.locate(sessionId))).items[0]).toMatchObject({ type: 'user' })
  expect(filesIn(folder)).toEqual(before)
})

test('a writer that starts during a read does not wait, and what it wrote is read', () => {
  const { path, database, write } = scratchOpencode()
  write({ title: 'Old' })
  database.close()
  let reads = 0
  const { title } = new Database(path).read((snapshot) => {
    const row = snapshot.get('SELECT title FROM session')
    if (reads++ === 0) inWriter(path, "UPDATE session SET title = 'New'")
    return row
  })
  expect(title).toBe('New')
})

test('a writer can write during a read of its log, and empty the log after it', () => {
  const { path, write } = scratchOpencode()
  write({ title: 'Old' })
  const titles = new Database(path).read((snapshot) => {
    const before = snapshot.get('SELECT title FROM session')
    inWriter(path, "UPDATE session SET title = 'New'")
    return [before.title, snapshot.get('SELECT title FROM session').title]
  })
  expect(titles).toEqual(['Old', 'Old'])
  expect(inWriter(path, 'PRAGMA wal_checkpoint(TRUNCATE)')).toMatchObject({ busy: 0 })
})

test('sessions in a form that is not read get a notice', async () => {
  const { env, path, database, write } = scratchOpencode()
  const list = () => problemOf(createSource(env).list())
  const { sessionId } = write()
  const older = join(dirname(path), 'storage/session/global')
  mkdirSync(older, { recursive: true })
  writeFileSync(join(older, 'ses_old.json'), '{}')
  expect(await list()).toMatchObject({ key: 'opencode.olderStore' })
  writeFileSync(join(older, `${sessionId}.json`), '{}')
  expect(await list()).toBeUndefined()
  database.exec('CREATE TABLE session_v2 (id text)')
  expect(await list()).toMatchObject({ key: 'opencode.newerStore' })
  database.exec('DROP TABLE session')
  expect(await list()).toMatchObject({ key: 'opencode.newerStore' })
  database.exec('DROP TABLE session_v2')
  expect(await list()).toMatchObject({ key: 'library.unrecognised', detail: expect.stringContaining('no such table') })
  database.close()
  for (const ending of ['-wal', '-shm']) rmSync(path + ending, { force: true })
  writeFileSync(path, 'Not a database, though long enough for the header of one. '.repeat(9))
  expect(await list()).toMatchObject({ key: 'logs.unreadable', detail: 'file is not a database' })
  rmSync(dirname(path), { recursive: true })
  expect(await createSource(env).list()).toEqual({ sessions: [], problems: [] })
})

test('it works on Electron’s own Node, with no warning', () => {
  const { path, write } = scratchOpencode()
  write({ title: 'Read' })
  const script = `
    require('node:module').registerHooks({
      resolve: (name, context, next) => { try { return next(name, context) } catch { return next(name + '.ts', context) } },
    })
    const database = new (require(process.argv[1]).Database)(process.argv[2])
    console.log(database.read((snapshot) => snapshot.get('SELECT title FROM session')).title)
    try { database.read((snapshot) => snapshot.get('SELECT * FROM credential')) } catch { console.log('refused') }`
  const electron = electronPath()
  const args = ['-e', script, join(import.meta.dirname, 'database.ts'), path]
  const run = spawnSync(electron, args, { env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' })
  expect([run.stdout, run.stderr]).toEqual(['Read\nrefused\n', ''])
})
