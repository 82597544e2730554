import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { branchNameFrom } from '../../../shared/worktrees'
import { Folders } from '../library/folders'
import { addWorktree } from './add'
import { listBases } from './checkouts'
import { merge, remove } from './merge'
import { planMerge } from './plan'

let home, project, env

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-')))
  project = join(home, 'my 项目')
  env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' }
  write(home, { '.gitconfig': '[user]\nname = test\nemail = test@example.com\n[status]\nshowUntrackedFiles = no\n' })
  write(project, { 'app/a.txt': 'one\n', '.gitignore': '.env\nbuilt/\n*.log\n' })
  git(project, 'init', '-b', 'main')
})

afterEach(() => rmSync(home, { recursive: true }))

function write(folder, files, mode = 0o644) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), String(content), { mode })
  }
}

const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
const read = (...path) => readFileSync(join(...path), 'utf8')

function commit(folder, files = {}) {
  write(folder, files)
  git(folder, 'add', '.')
  git(folder, 'commit', '-m', `Write ${Object.keys(files).join()}`)
}

const add = (request = {}, cwd = project) =>
  addWorktree({ cwd, env }, { branch: 'fix', isTyped: false, hasSessions: () => true, ...request })
const plan = (cwd, target?) => planMerge({ cwd, env }, target)
const obstacles = async (cwd) => (await plan(cwd)).obstacles.map(({ key, detail }) => [key.split('.').at(-1), detail])

async function finish(cwd, target?) {
  const planned = await plan(cwd, target)
  await merge(planned, env)
  await remove(planned, env)
}

const stateOf = (folder) =>
  [['for-each-ref'], ['symbolic-ref', 'HEAD'], ['status', '-uall', '--ignored'], ['diff'], ['diff', '--cached']].map(
    (args) => git(folder, ...args),
  )

test.for([
  ['Please fix the cart’s total, it is wrong for 2 items', 'fix-carts-total-wrong-2'],
  ['Use sk-live-4f9a8b7c6d5e4f3a2b1c with https://example.com/a?b=c and @src/cart.js', 'use-with'],
  ['修复购物车的总价', '修复购物车的总价'],
  ['--force ..lock @{', 'force-lock'],
  ['?!', 'task'],
])('the branch for %j is %s', ([prompt, name]) => expect(branchNameFrom(prompt)).toBe(name))

test('a worktree needs a commit', async () => {
  expect(await listBases({ cwd: home, env })).toBeUndefined()
  expect(await listBases({ cwd: project, env })).toBeUndefined()
  await expect(add({}, home)).rejects.toMatchObject({ problem: { detail: expect.stringContaining('not a git') } })
  commit(project)
  expect(await listBases({ cwd: project, env })).toEqual({ current: 'refs/heads/main', refs: ['refs/heads/main'] })
})

test('worktrees go side by side, from their base, keep the subfolder, and leave the checkout alone', async () => {
  commit(project)
  git(project, 'update-ref', 'refs/remotes/origin/fix', 'HEAD')
  commit(project, { 'app/a.txt': 'two\n' })
  write(project, { 'app/a.txt': 'edited\n' })
  const first = await add({}, join(project, 'app'))
  const second = await add({ base: 'refs/remotes/origin/fix' }, first)
  expect([first, second]).toEqual([2, 3].map((count) => `${project}.worktrees/my 项目-fix-${count}/app`))
  expect([read(first, 'a.txt'), read(second, 'a.txt')]).toEqual(['two\n', 'one\n'])
  expect(git(second, 'status', '--short', '--branch')).toBe('## fix-3')
  expect(git(project, 'status', '--short')).toBe(' M app/a.txt')
  await expect(add({ branch: 'main', isTyped: true })).rejects.toThrow('worktree.nameTaken')
  for (const branch of ['-D', 'a..b', 'HEAD']) await expect(add({ branch })).rejects.toThrow('worktree.badName')
})

test('a worktree that no message reached serves the next try', async () => {
  commit(project)
  const hasSessions = () => false
  const first = await add({ hasSessions })
  expect(await add({ hasSessions })).toBe(first)
  write(first, { 'new.txt': '' })
  expect(await add({ hasSessions })).not.toBe(first)
})

test('.worktreeinclude brings the ignored files that it names, as Windows saves it too', async () => {
  commit(project, { '.worktreeinclude': '\uFEFF.env\r\n# Not these:\r\nnotes.txt\r\nbuilt/keep/\r\n' })
  write(project, { '.env': 'A', 'app/.env': 'B', 'notes.txt': '', 'a.log': '', 'built/keep/x': '', 'built/y': '' })
  const top = await add()
  expect(git(top, 'ls-files', '--others').split('\n')).toEqual(['.env', 'app/.env', 'built/keep/x'])
  write(top, { 'app/.env': 'changed' })
  expect((await plan(top)).ignored).toEqual(['app/.env', 'built/'])
})

test('merges into the base and removes folder and branch, while other edits stay', async () => {
  commit(project)
  const top = await add()
  commit(top, { 'b.txt': 'b' })
  commit(project, { 'c.txt': 'c' })
  write(project, { 'app/a.txt': 'edited\n' })
  expect(await plan(join(top, 'app'))).toMatchObject({ commits: { subjects: ['Write b.txt'] }, obstacles: [] })
  await finish(top)
  expect([existsSync(top), read(project, 'b.txt'), git(project, 'branch')]).toEqual([false, 'b', '* main'])
  expect(git(project, 'log', '-1', '--format=%s')).toBe("Merge branch 'fix'")
  expect(git(project, 'status', '--short')).toBe(' M app/a.txt')
})

test('merges into a branch that is not checked out, and keeps a branch that Rejoin did not make', async () => {
  commit(project)
  git(project, 'branch', 'next')
  const top = join(home, 'mine')
  git(project, 'worktree', 'add', '-b', 'mine', top, 'next')
  commit(top, { 'b.txt': 'b' })
  await finish(top)
  expect(git(project, 'branch', '--contains', 'mine')).toBe('  mine\n  next')
  expect([existsSync(top), existsSync(join(project, 'b.txt'))]).toEqual([false, false])
})

test('names all that would be lost or overwritten', async () => {
  commit(project, { 'hidden.txt': '' })
  const top = await add()
  write(top, { '.env': 'theirs' })
  git(top, 'add', '--force', '.env')
  commit(top, { 'app/a.txt': 'two\n' })
  git(top, 'update-index', '--assume-unchanged', 'hidden.txt')
  write(top, { 'hidden.txt': 'edited', 'new.txt': '' })
  write(project, { '.env': 'mine', 'app/a.txt': 'edited\n' })
  expect(await obstacles(top)).toEqual([
    ['uncommitted', 'new.txt\nhidden.txt'],
    ['inTheWay', '.env\napp/a.txt'],
  ])
})

test('an ignored file is in the way of a folder, and a tracked folder is not in the way of a file', async () => {
  commit(project, { 'plain/a': '', 'mixed/a': '' })
  const top = await add()
  git(top, 'rm', '-r', 'plain', 'mixed')
  write(top, { '.env/local': '', plain: '', mixed: '' })
  git(top, 'add', '--force', '.env')
  commit(top)
  write(project, { '.env': 'mine', 'mixed/run.log': 'mine' })
  expect(await obstacles(top)).toEqual([['inTheWay', '.env\nmixed']])
})

test('a file that the branch stops tracking is named, since the merge takes the other copy', async () => {
  commit(project, { 'local.json': 'mine' })
  const top = await add()
  git(top, 'rm', '--cached', 'local.json')
  commit(top, { '.gitignore': 'local.json\n' })
  expect((await plan(top)).ignored).toEqual(['local.json'])
})

test('what is only staged is told apart from what Changes lists', async () => {
  commit(project)
  const top = await add()
  write(top, { 'reverted.txt': 'a', 'kept.txt': 'b' })
  git(top, 'add', '.')
  rmSync(join(top, 'reverted.txt'))
  expect(await obstacles(top)).toEqual([
    ['uncommitted', 'kept.txt'],
    ['staged', 'reverted.txt'],
  ])
})

test.for([true, false])('a conflict leaves everything as it was (checked out: %s)', async (isCheckedOut) => {
  commit(project, { 'other.txt': '' })
  const top = await add()
  commit(top, { 'app/a.txt': 'theirs\n' })
  commit(project, { 'app/a.txt': 'ours\n' })
  if (!isCheckedOut) git(project, 'switch', '-c', 'elsewhere')
  write(project, { 'other.txt': 'edited' })
  const before = [project, top].map(stateOf)
  expect(await obstacles(top)).toEqual([['conflict', 'app/a.txt']])
  // As with a git that cannot tell beforehand.
  await expect(finish(top)).rejects.toMatchObject({ problem: { detail: 'app/a.txt' } })
  expect([project, top].map(stateOf)).toEqual(before)
})

test('a hook that refuses is shown, and leaves everything as it was', async () => {
  commit(project)
  const top = await add()
  commit(top, { 'b.txt': 'b' })
  commit(project, { 'c.txt': 'c' })
  write(project, { '.git/hooks/pre-merge-commit': '#!/bin/sh\necho Not today >&2; exit 1' }, 0o755)
  const before = [project, top].map(stateOf)
  await expect(finish(top)).rejects.toMatchObject({ problem: { detail: expect.stringContaining('Not today') } })
  expect([project, top].map(stateOf)).toEqual(before)
})

test('what is written between the plan and the removal stays', async () => {
  commit(project)
  const top = await add()
  const planned = await plan(top)
  write(top, { 'late.txt': '' })
  await expect(remove(planned, env)).rejects.toThrow('worktree.notRemoved')
  commit(top)
  await expect(remove(planned, env)).rejects.toThrow('worktree.notRemoved')
  expect(existsSync(join(top, 'late.txt'))).toBe(true)
})

test('a worktree belongs to its repository, also once it has been removed', async () => {
  commit(project)
  const cwd = await add({}, join(project, 'app'))
  const worktree = { top: dirname(cwd), project: join(project, 'app') }
  const folders = new Folders(() => {})
  const marksOf = (folder) => folders.check(folder).then(() => folders.marksOf(folder))
  expect([await marksOf(project), await marksOf(cwd)]).toEqual([{}, { worktree }])
  git(project, 'worktree', 'remove', worktree.top)
  expect(await marksOf(cwd)).toEqual({ folderMissing: true, worktree })
  expect((await marksOf(join(project, '.claude/worktrees/old'))).worktree?.project).toBe(project)
  expect(await marksOf(join(home, 'gone.worktrees/old'))).toEqual({ folderMissing: true })
})
