import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startReview } from '../../../../e2e/support/review'

const files = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }

test('commits what was chosen with the user’s hooks, and what was staged and not chosen stays staged', async () => {
  const { git, write, hook, commitFiles } = startReview(files)
  write({ 'b.txt': 'staged\n' })
  git('add', 'b.txt')
  write({ 'a.txt': 'chosen\n', 'b.txt': 'and more\n', 'new.txt': 'new\n', 'loose.txt': 'loose\n' })
  hook('pre-commit', 'echo formatted > a.txt; git add a.txt')
  hook('commit-msg', 'echo "\nTicket: 7" >> "$1"')
  expect(await commitFiles('a.txt', 'new.txt')).toBe(git('rev-parse', 'HEAD'))
  expect(git('show', '--name-only', '--format=%an: %B')).toBe('Test: Chosen\n\nTicket: 7\n\n\na.txt\nnew.txt')
  expect(git('show', 'HEAD:a.txt', ':b.txt')).toBe('formatted\nstaged')
  expect(git('status', '--short')).toBe('MM b.txt\n?? loose.txt')
})

test('a hook’s refusal is told in its words, and leaves the repository as it was', async () => {
  const { root, git, write, hook, commitFiles } = startReview(files)
  write({ 'a.txt': 'staged\n', 'meant.txt': 'meant\n' })
  git('add', 'a.txt')
  git('add', '--intent-to-add', 'meant.txt')
  write({ 'a.txt': 'chosen\n', 'new.txt': 'new\n' })
  rmSync(join(root, 'b.txt'))
  hook('pre-commit', 'printf "\\033[31mLint failed\\033[0m\\n"; exit 1')
  const stored = () => [readdirSync(join(root, '.git')), git('status', '--porcelain=v2', '--branch')]
  const before = stored()
  const problem = { key: 'review.commit.refused', detail: 'Lint failed' }
  await expect(commitFiles('a.txt', 'b.txt', 'meant.txt', 'new.txt')).rejects.toMatchObject({ problem })
  expect(stored()).toEqual(before)
})

test('the index holds a commit from the moment that it is made, in case Rejoin does not live to see it', async () => {
  const { box, root, write, hook, commitFiles } = startReview(files)
  write({ 'a.txt': 'chosen\n', 'c.txt': 'left\n', 'new.txt': 'new\n' })
  rmSync(join(root, 'b.txt'))
  hook('post-commit', 'unset GIT_INDEX_FILE; git status --short > "$HOME/status"')
  await commitFiles('a.txt', 'b.txt', 'new.txt')
  expect(readFileSync(join(box.home, 'status'), 'utf8')).toBe(' M c.txt\n')
})

test('clears away the index of a commit that Rejoin did not live through, once no git can still be using it', async () => {
  const { root, write, commitFiles } = startReview(files)
  const left = () => readdirSync(join(root, '.git')).filter((name) => name.startsWith('rejoin-'))
  write({ '.git/rejoin-index-earlier': '', 'a.txt': 'chosen\n', 'b.txt': 'chosen\n' })
  await commitFiles('a.txt')
  expect(left()).toEqual(['rejoin-index-earlier'])
  vi.setSystemTime(Date.now() + 2 * 24 * 60 * 60_000)
  onTestFinished(() => void vi.useRealTimers())
  await commitFiles('b.txt')
  expect(left()).toEqual([])
})

test('signs as the user’s settings say', async () => {
  const { box, git, write, commitFiles } = startReview(files)
  const signer = box.write(
    'signer',
    '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho signed\n',
  )
  chmodSync(signer, 0o755)
  git('config', 'gpg.program', signer)
  git('config', 'commit.gpgSign', 'true')
  write({ 'a.txt': 'chosen\n' })
  await commitFiles('a.txt')
  expect(git('cat-file', 'commit', 'HEAD')).toContain('gpgsig signed')
})

test('a file that has changed since it was listed is not committed', async () => {
  const { git, write, changes, call } = startReview(files)
  write({ 'a.txt': 'seen\n' })
  const versions = (await changes()).files.map(({ version }) => version)
  write({ 'a.txt': 'unseen\n' })
  await expect(call('review.commit', { versions, message: 'Stale' })).rejects.toThrow('review.commit.stale')
  expect(git('rev-list', '--count', 'HEAD')).toBe('1')
})

test('removing an ignored file from git commits its removal, not its secrets', async () => {
  const { root, git, write, commitFiles } = startReview({ '.env': 'KEY=\n' })
  git('rm', '--cached', '.env')
  write({ '.env': 'KEY=secret\n', '.gitignore': '.env\n' })
  await commitFiles('.env', '.gitignore')
  expect(git('ls-tree', '--name-only', 'HEAD')).toBe('.gitignore')
  expect(readFileSync(join(root, '.env'), 'utf8')).toBe('KEY=secret\n')
})

test('a folder that replaces a file is committed only with the file’s removal', async () => {
  const { root, git, write, commitFiles } = startReview(files)
  rmSync(join(root, 'a.txt'))
  write({ 'a.txt/inner': 'something else\n' })
  await expect(commitFiles('a.txt/inner')).rejects.toThrow('review.commit.together')
  await commitFiles('a.txt', 'a.txt/inner')
  expect(git('status', '--short')).toBe('')
})

test.each([
  ['pre-commit', '1', ' M a.txt'],
  ['post-commit', '2', ''],
])('cancelling ends a %s hook that hangs, and the index matches the outcome', async (name, commits, status) => {
  const { box, git, write, hook, call, commitFiles } = startReview(files)
  write({ 'a.txt': 'chosen\n' })
  hook(name, 'touch "$HOME/started"; sleep 60')
  const outcome = commitFiles('a.txt').catch(({ problem }) => problem.key)
  await expect.poll(() => existsSync(join(box.home, 'started')), { timeout: 10_000 }).toBe(true)
  await call('review.cancelCommit')
  expect(await outcome).toBe(commits === '1' ? 'review.commit.cancelled' : git('rev-parse', 'HEAD'))
  expect([git('rev-list', '--count', 'HEAD'), git('status', '--short')]).toEqual([commits, status])
})
