import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { directoryOf, listStore, projectKey } from '../../../../../../e2e/support/dsh/files'
import { contentsOf, scratchHome, sessionsIn, writeWorkspaces } from '../../../../../../e2e/support/dsh/home'
import { takeLock } from '../../../../../../e2e/support/dsh/session'
import { dshUpkeep } from '.'
import * as locks from './locks'

function moving(oldName = 'old', newName = 'new') {
  const scratch = scratchHome()
  const [from, to] = [oldName, newName].map((name) => (/^[A-Z]:/.test(name) ? name : join(scratch.folder, name)))
  if (to.startsWith('/')) fs.mkdirSync(to, { recursive: true })
  const folders = () => Object.fromEntries(Object.entries(sessionsIn(scratch.home)).map(([id, { cwd }]) => [id, cwd]))
  // Whether a dsh of the developer's runs is not the test's business.
  const running = vi.spyOn(locks, 'runningDsh').mockReturnValue([])
  onTestFinished(() => void vi.restoreAllMocks())
  return { ...scratch, from, to, folders, running, repair: () => dshUpkeep.repair(scratch.env, { from, to }) }
}

test('moves every session of the folder, keeps a backup, and changes nothing but their folder', async () => {
  const { home, env, add, from, to, repair } = moving()
  add({ id: 'root', cwd: from, version: 3 })
  const path = add({ id: 'root', cwd: from, agentPreset: 'standard' })
  fs.appendFileSync(path, Buffer.from([0x28, 0xb5, 0x2f]))
  fs.utimesSync(path, 1e9, 1e9)
  fs.writeFileSync(join(dirname(path), 'notes.txt'), 'kept')
  add({ id: 'child', cwd: from, parentSession: 'root', origin: 'subagent', delegationDepth: 1 })
  add({ id: 'fork', cwd: `${from}/`, parentSession: 'root', isSeeded: true })
  add({ id: 'below', cwd: `${from}/packages/web`, version: 0 })
  add({ id: 'namesake', cwd: `${from}er` })
  const [before, files, original] = [sessionsIn(home), contentsOf(home), fs.readFileSync(path)]

  expect((await dshUpkeep.plan(env, { from: `${from}/`, to })).sessions).toHaveLength(4)
  expect(contentsOf(home)).toEqual(files)
  const { backup } = await repair()
  const at = (id: string, cwd: string) => ({ ...before[id], cwd })
  expect(sessionsIn(home)).toEqual({
    root: at('root', to),
    child: at('child', to),
    fork: at('fork', to),
    below: at('below', `${to}/packages/web`),
    namesake: before.namesake,
  })
  const moved = directoryOf(home, { id: 'root', cwd: to })
  expect(fs.readdirSync(moved).sort()).toEqual([
    'notes.txt',
    'session.lock',
    'session.v3.jsonl.zstd',
    'session.v4.jsonl.zstd',
  ])
  expect(fs.statSync(join(moved, 'session.v4.jsonl.zstd'))).toMatchObject({ mtimeMs: 1e12, mode: 0o100600 })
  expect(backup.startsWith(join(home, 'rejoin-repair'))).toBe(true)
  expect(fs.readFileSync(join(backup, 'sessions/root/session.v4.jsonl.zstd'))).toEqual(original)
  expect(fs.existsSync(join(home, 'sessions', projectKey(from)))).toBe(false)
  expect((await repair()).sessions).toEqual([])
})

const long = '工'.repeat(60)

test.each([
  ['CJK and emoji', '工作 文件😀', '新😺', '/子', '/子'],
  ['Windows paths', 'D:\\工作文件', 'E:\\work space', '/Sub\\dir', '\\Sub\\dir'],
  ['from Windows to here', 'C:\\Users\\me\\app', 'app', '\\src', '/src'],
  ['names that the bucket cuts short', `${long}/old`, `${long}/new`, '/a', '/a'],
  ['old and new in one bucket', 'a/b', 'a-b', '/c', '/c'],
  ['into a subfolder', 'app', 'app/legacy', '/src', '/src'],
  ['up a level', 'app/inner', 'app', '/src', '/src'],
])('%s', async (_, oldName, newName, oldBelow, newBelow) => {
  for (const packed of [true, false]) {
    const { home, add, from, to, repair, env } = moving(oldName, newName)
    add({ id: 'top', cwd: from }, { packed })
    add({ id: '会话/😀', cwd: from + oldBelow }, { packed })
    await repair()
    const folders = Array.from(listStore(home, packed).values(), ({ header }) => header.cwd)
    expect(folders.sort((a, b) => a.length - b.length)).toEqual([to, to + newBelow])
    expect([await dshUpkeep.check(env), (await repair()).sessions]).toEqual([[], []])
  }
})

test('of two folders that share a bucket, only the one asked for moves', async () => {
  const { folder, add, from, to, repair, folders } = moving('a/b')
  add({ id: 'asked', cwd: from })
  add({ id: 'other', cwd: join(folder, 'a-b') })
  await repair()
  expect(folders()).toEqual({ asked: to, other: join(folder, 'a-b') })
})

test('mends a store that was half repaired by hand, either way', async () => {
  const { home, env, add, from, to, repair, folders } = moving()
  add({ id: 'bucket', cwd: from }, { directory: directoryOf(home, { id: 'bucket', cwd: to }) })
  add({ id: 'header', cwd: to }, { directory: directoryOf(home, { id: 'header', cwd: from }) })
  add({ id: 'leftover', cwd: from })
  await (
    await takeLock(directoryOf(home, { id: 'leftover', cwd: to }), 'leftover')
  )()
  expect(() => listStore(home)).toThrow('corrupt session log')
  await repair()
  expect([folders(), await dshUpkeep.check(env)]).toEqual([{ bucket: to, header: to, leftover: to }, []])
})

test('updates dsh’s workspaces, joins one that exists, and leaves an unknown shape alone', async () => {
  const { home, add, from, to, repair } = moving()
  add({ id: 's', cwd: from })
  const below = { path: `${from}/web`, title: 'My site', sessionIds: ['w'] }
  const path = writeWorkspaces(home, { a: { path: from, title: 'old', sessionIds: ['s'] }, b: below })
  const original = fs.readFileSync(path, 'utf8')
  const read = () => JSON.parse(fs.readFileSync(path, 'utf8'))
  expect(fs.readFileSync(join((await repair()).backup, 'workspace.json'), 'utf8')).toBe(original)
  expect(read()).toEqual({
    ...JSON.parse(original),
    tables: { workspaces: { a: { path: to, title: 'new', sessionIds: ['s'] }, b: { ...below, path: `${to}/web` } } },
  })

  writeWorkspaces(home, { a: { path: from, sessionIds: ['s'] }, b: { path: to, sessionIds: ['t'] } })
  await repair()
  expect([read().global.workspaceIds, read().tables.workspaces]).toEqual([
    ['b'],
    { b: { path: to, sessionIds: ['t', 's'] } },
  ])

  for (const unknown of [original.replace('"version":2', '"version":3'), '{broken']) {
    fs.writeFileSync(path, unknown)
    expect([(await repair()).files, fs.readFileSync(path, 'utf8')]).toEqual([[], unknown])
  }
})

test.each([
  ['dsh.check.duplicate', ({ add, to }) => add({ id: 's', cwd: to })],
  ['dsh.newerLog', ({ add, from }) => add({ id: 'future', cwd: from, version: 5 })],
  ['dsh.check.bothEncodings', ({ add, from }) => add({ id: 's', cwd: from, version: 3 }, { packed: false })],
  ['dsh.repair.taken', ({ add, to }) => fs.writeFileSync(add({ id: 's', cwd: to }), 'damaged')],
  ['dsh.repair.nested', ({ add, from }) => add({ id: 'deep', cwd: `${from}/inner` })],
  ['doctor.repair.noFolder', ({ to }) => fs.rmdirSync(to)],
])('refuses and changes nothing: %s', async (key, prepare) => {
  const scratch = moving('app/inner', 'app')
  scratch.add({ id: 's', cwd: scratch.from })
  prepare(scratch)
  const before = contentsOf(scratch.home)
  await expect(scratch.repair()).rejects.toThrow(key)
  expect(contentsOf(scratch.home)).toEqual(before)
})

test('a log without a header is named and left, and the others move', async () => {
  const { add, from, repair } = moving()
  add({ id: 'sound', cwd: from })
  const path = add({ id: 'damaged', cwd: from })
  for (const damaged of [path, add({ id: 'unrelated', cwd: '/elsewhere' })]) fs.writeFileSync(damaged, 'x')
  expect(await repair()).toMatchObject({ sessions: [{ id: 'sound' }], skipped: [{ values: { path } }] })
})

test('moves nothing while one session is open in dsh', async () => {
  const { add, from, to, repair, folders } = moving()
  add({ id: 'a', cwd: from })
  const release = await takeLock(dirname(add({ id: 'b', cwd: from })), 'b')
  await expect(repair()).rejects.toMatchObject({
    problem: { key: 'doctor.repair.held', values: { title: 'Question of b' } },
  })
  expect(folders()).toEqual({ a: from, b: from })
  await release()
  await repair()
  expect(folders()).toEqual({ a: to, b: to })
})

test('where there is no lock to take, it refuses while a dsh runs', async () => {
  const { home, add, from, to, repair, running, folders } = moving()
  add({ id: 's', cwd: from })
  writeWorkspaces(home, { a: { path: from, sessionIds: ['s'] } })
  running.mockReturnValue(['dsh web'])
  await expect(repair()).rejects.toThrow('dsh.repair.running')
  running.mockReturnValue(['dsh --profile acp'])
  const take = vi.spyOn(locks.Locks.prototype, 'take').mockReturnValue('unavailable')
  await expect(repair()).rejects.toThrow('dsh.repair.running')
  expect(folders()).toEqual({ s: from })
  take.mockRestore()
  await repair()
  expect(folders()).toEqual({ s: to })
})

test('a running dsh is known by its program, and not by an argument', async () => {
  const { folder } = scratchHome()
  const programs = ['dsh', 'other'].map((name) => join(folder, name))
  for (const program of programs) {
    fs.writeFileSync(program, 'process.stdin.resume(); console.log()')
    const child = spawn(process.execPath, [program, '--profile', 'acp', 'dsh'], { env: {} })
    onTestFinished(() => void child.kill())
    await once(child.stdout, 'data')
  }
  const found = locks.runningDsh().filter((command) => command.includes(folder))
  expect(found).toEqual([`${process.execPath} ${programs[0]} --profile acp dsh`])
})
