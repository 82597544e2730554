import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lower } from '../../../../e2e/support/lowered'
import { processesIn } from '../../../../e2e/support/processes'
import { createRepository } from '../../../../e2e/support/project-repository'
import { startReview } from '../../../../e2e/support/review'
import { limits } from '../limits'

const notes = (comparison) => comparison.notes.map(({ key }) => key.replace('review.note.', ''))

test('an untrusted folder runs none of its programs, and a trusted one only its filters and fsmonitor', async () => {
  const review = startReview({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=a=b diff=own\n*.md filter=long\n' })
  const { box, root, git, state } = review
  const inner = createRepository(box, { 'b.txt': 'one\n', '.gitattributes': '* filter=inner\n' }, join(root, 'inner'))
  review.commit({ '.gitmodules': '[submodule "inner"]\npath = inner\nurl = ./inner\n', 'c.md': 'one\n' })
  const marks = join(box.home, 'marks')
  mkdirSync(marks)
  const mark = (name) => `touch '${marks}/${name}'`
  git('config', 'filter.a=b.clean', `${mark('filter')}; cat`)
  git('config', 'filter.a=b.required', 'true')
  git('config', 'filter.long.process', mark('process'))
  git('config', 'core.fsmonitor', `${mark('fsmonitor')}; false`)
  for (const key of ['diff.external', 'diff.own.command', 'diff.own.textconv']) git('config', key, mark(key))
  git('config', 'diff.submodule', 'diff')
  review.hook('post-index-change', mark('hook'))
  inner.git('config', 'filter.inner.clean', `${mark('submodule')}; cat`)
  inner.write({ 'b.txt': 'two\n' })
  review.write({ 'a.txt': 'two\n', 'c.md': 'two\n', 'new.txt': 'new\n' })

  state.trusted = false
  await review.call('review.watch')
  await review.changes('branch')
  await review.call('review.beforeCommit')
  await expect(review.commitFiles('a.txt')).rejects.toThrow('trust.needed')
  expect(await review.listed()).toEqual(['modified a.txt', 'modified c.md', 'added new.txt'])
  expect(notes(await review.changes())).toEqual(['unfiltered', 'submodules'])
  expect(readdirSync(marks)).toEqual([])

  git('config', '--unset', 'filter.long.process')
  state.trusted = true
  const trusted = await review.changes()
  expect(trusted.files.find(({ path }) => path === 'inner').patch).toMatch(/\+Subproject commit \w+-dirty/)
  expect(notes(trusted)).toEqual([])
  expect(readdirSync(marks)).toEqual(['filter', 'fsmonitor', 'submodule'])
})

test.runIf(process.platform === 'linux')('a filter that hangs ends with the host', async () => {
  const { box, git, write, closing, changes } = startReview({ 'a.txt': 'one\n', '.gitattributes': '* filter=slow\n' })
  git('config', 'filter.slow.clean', 'sleep 77')
  write({ 'a.txt': 'changed\n' })
  const looking = changes()
  await expect.poll(() => processesIn(box.root).join()).toContain('sleep')
  closing.abort()
  await expect(looking).rejects.toThrow('aborted')
  await expect.poll(() => processesIn(box.root)).toEqual([])
})

test('an untrusted partial clone fetches nothing', async () => {
  const { box, root, git, write, state, changes } = startReview({ 'a.txt': 'one\n' })
  const blob = git('rev-parse', 'HEAD:a.txt')
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)))
  git('config', 'remote.origin.url', root)
  git('config', 'remote.origin.promisor', 'true')
  git('config', 'remote.origin.uploadpack', 'touch "$HOME/fetched"; false')
  write({ 'a.txt': 'changed\n' })
  for (const trusted of [false, true]) {
    state.trusted = trusted
    await expect(changes()).rejects.toThrow('git.failed')
    expect(readdirSync(box.home).includes('fetched')).toBe(trusted)
  }
})

test('a repository around the folder answers only for what it keeps track of', async () => {
  const { root, git, write, call, changes } = startReview({ '.gitignore': 'scratch\n' })
  write({ 'scratch/a.txt': 'one\n', 'loose.txt': 'loose\n' })
  expect((await call('review.changes', { cwd: join(root, 'scratch') })).kind).toBe('no-snapshot')
  git('config', 'status.showUntrackedFiles', 'no')
  expect(await changes()).toMatchObject({ files: [], notes: [{ key: 'review.note.noUntracked' }] })
})

test('looking needs no lock, and leaves an index that is out of date as it is', async () => {
  const { root, write, listed } = startReview({ 'same.txt': 'same\n', 'same.bin': '\0' })
  for (const name of ['same.txt', 'same.bin']) utimesSync(join(root, name), 1, 1)
  const index = readFileSync(join(root, '.git/index'))
  expect(await listed()).toEqual([])
  write({ '.git/index.lock': '', 'new.txt': 'new\n' })
  expect(await listed()).toEqual(['added new.txt'])
  expect(readFileSync(join(root, '.git/index'))).toEqual(index)
})

test('without git, a repository or a recent turn, the answer says so', async () => {
  const { box, root, state, call, changes } = startReview({ 'a.txt': '' })
  const logged = { kind: 'no-snapshot', scope: { kind: 'session' } }
  expect(await call('review.changes')).toMatchObject({ kind: 'compared', scope: { kind: 'uncommitted' } })
  state.updatedAt = 1
  expect(await call('review.changes')).toEqual(logged)
  state.updatedAt = Date.now()
  for (const cwd of ['', box.home, join(root, 'gone'), join(root, '.git')]) {
    expect(await call('review.changes', { cwd })).toEqual(logged)
  }
  state.env = { ...box.env, PATH: box.bin }
  expect(await changes()).toEqual({ kind: 'no-git', scope: { kind: 'uncommitted' } })
})

test('before the first commit every file is new, and one that git cannot compare hides no other', async () => {
  const review = startReview()
  review.write({ 'sub/a.txt': 'one\n', 'huge.log': '' })
  truncateSync(join(review.root, 'huge.log'), 2 ** 32)
  createRepository(review.box, undefined, join(review.root, 'clone'))
  const comparison = await review.call('review.changes', { cwd: join(review.root, 'sub') })
  expect(comparison).toMatchObject({
    prefix: 'sub/',
    files: [
      { path: 'sub/a.txt', added: 1 },
      { path: 'clone', after: { mode: '160000' } },
      { path: 'huge.log', binary: true },
    ],
  })
  expect(notes(comparison)).toEqual(['noCommit'])
  expect((await review.changes('branch')).kind).toBe('no-base')
  await review.commitFiles('sub/a.txt')
  expect(review.git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('sub/a.txt')
})

test('a merge in progress shows its conflicts, and is not committed', async () => {
  const { git, commit, changes, commitFiles } = startReview({ 'a.txt': 'one\n' })
  git('switch', '-c', 'other')
  commit({ 'a.txt': 'other\n', 'b.txt': 'b\n' })
  git('switch', 'main')
  commit({ 'a.txt': 'main\n' })
  expect(() => git('merge', 'other')).toThrow()
  const comparison = await changes()
  expect(comparison.files).toMatchObject([
    { conflicted: true, patch: expect.stringContaining('+<<<<<<<') },
    { path: 'b.txt' },
  ])
  expect(notes(comparison)).toEqual(['operation'])
  await expect(commitFiles('b.txt')).rejects.toThrow('review.commit.operation')
  expect(git('status', '--short')).toBe('UU a.txt\nA  b.txt')
})

test('a branch is compared with where it left its base, however either has moved on', async () => {
  const { git, commit, write, changes, listed } = startReview({ 'a.txt': '' })
  git('switch', '-c', 'feature')
  commit({ 'feature.txt': 'feature\n' })
  git('switch', '--detach', 'main')
  commit({ 'theirs.txt': 'theirs\n' })
  git('update-ref', 'refs/remotes/origin/main', 'HEAD')
  git('rebase', 'origin/main', 'feature')
  write({ 'loose.txt': 'loose\n' })
  expect(await changes('branch')).toMatchObject({ branch: 'feature', base: 'main' })
  expect(await listed('branch')).toEqual(['added feature.txt', 'added loose.txt'])
  git('switch', '-c', 'stacked', 'feature')
  expect(await changes('branch')).toMatchObject({ base: 'feature', files: [{ path: 'loose.txt' }] })
})

test('a patch that was not sent at once is there to ask for, as it was when it was listed', async () => {
  const { write, changes, call } = startReview({ 'big.txt': '' })
  write({ 'big.txt': 'a line\n'.repeat(50_000) })
  const { id, files } = await changes()
  expect(files).toMatchObject([{ added: 50_000, patch: undefined }])
  write({ 'big.txt': 'short\n' })
  const named = { comparison: id, version: files[0].version }
  expect(await call('review.patch', named)).toHaveLength(files[0].patchBytes)
  await call('review.leave')
  expect(await call('review.patch', named)).toBeUndefined()
})

test('a watch reports files in new and moved folders, tracked files that match an ignore rule, and commits', async () => {
  const { root, git, write, commit, state, call } = startReview({ 'dist/kept.js': '' })
  commit({ '.gitignore': 'dist\n' })
  await call('review.watch')
  async function reported(change) {
    state.reports = 0
    change()
    await expect.poll(() => state.reports, { timeout: 10_000 }).toBeGreaterThan(0)
  }
  await reported(() => mkdirSync(join(root, 'new/deep'), { recursive: true }))
  await reported(() => write({ 'new/deep/a.txt': 'one' }))
  await reported(() => renameSync(join(root, 'new'), join(root, 'moved')))
  await reported(() => rmSync(join(root, 'moved/deep/a.txt')))
  await reported(() => appendFileSync(join(root, 'dist/kept.js'), 'more'))
  await reported(() => git('commit', '--all', '--message=More'))
})

test('leaving the session ends a filter that hangs', async () => {
  const { box, git, write, call, changes } = startReview({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=stuck\n' })
  git('config', 'filter.stuck.clean', 'sleep 600')
  write({ 'a.txt': 'two\n' })
  const looking = changes().catch(() => 'ended')
  await expect.poll(() => processesIn(box.project).join()).toContain('sleep')
  await call('review.leave')
  await expect.poll(() => processesIn(box.project)).toEqual([])
  expect(await looking).toBe('ended')
  git('config', '--unset', 'filter.stuck.clean')
  expect((await changes()).files).toHaveLength(1)
})

test('a filter that hangs is ended, and named as the likely cause', async () => {
  const { box, git, write, changes } = startReview({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=stuck\n' })
  lower(limits, { compare: 500 })
  git('config', 'filter.stuck.clean', 'sleep 600')
  write({ 'a.txt': 'two\n' })
  await expect(changes()).rejects.toMatchObject({ problem: { key: 'git.tooSlow' } })
  await expect.poll(() => processesIn(box.project)).toEqual([])
})
