/** Keeps the user's index in step with a commit that is made from another. An index left behind would undo the commit. */
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure, type Problem } from '../../../shared/problem'
import { fromRecords, toRecords } from '../git/bytes'
import type { Repository } from '../git/repository'
import { type GitPlace, runGit } from '../git/run'
import { batches } from '../pacing'

const lockTries = 25
const lockPauseMs = 200

/**
 * Stages these paths as `own` has them. That comes before the commit, since git goes on when Rejoin is ended.
 * The function that it gives puts back what was staged, where nothing else has been since.
 */
export async function stageAhead(repository: Repository, own: Repository, paths: string[]) {
  const [earlier, ahead, unstagedNew] = await Promise.all([
    stagedIn(repository),
    stagedIn(own),
    entriesOf(repository, 'diff-files', '--diff-filter=A'),
  ])
  const stage = (entries: Map<string, string>, some: string[]) => {
    // A file and a folder cannot share a name, so what goes has to go first.
    const lines = some.map((path) => `${entries.get(path) ?? `0 ${repository.emptyBlob}`}\t${path}`).sort()
    return changeIndex(repository, ['update-index', '-z', '--index-info'], lines, 'git.failed')
  }
  await stage(ahead, paths)
  return async function putBack(): Promise<void> {
    const now = await stagedIn(repository)
    const untouched = paths.filter((path) => now.get(path) === ahead.get(path))
    const intended = untouched.filter((path) => unstagedNew.has(path))
    for (const path of intended) earlier.delete(path)
    await stage(earlier, untouched)
    const add = ['--literal-pathspecs', 'add', '--intent-to-add', '-f', '--pathspec-from-file=-', '--pathspec-file-nul']
    if (intended.length > 0) await changeIndex(repository, add, intended, 'git.failed')
  }
}

/** A hook may have changed these paths, or added files. Those follow too, unless the user has staged something else for them. */
export async function catchUp(repository: Repository, head: string, paths: string[]): Promise<void> {
  const start = repository.head ?? repository.emptyTree
  const [behind, committed, staged] = await Promise.all([
    entriesOf(repository, 'diff-index', '--cached', '-R', head),
    entriesOf(repository, 'diff-tree', '-r', start, head),
    entriesOf(repository, 'diff-index', '--cached', start),
  ])
  const chosen = new Set(paths)
  const due = [...behind].filter(([path]) => chosen.has(path) || (committed.has(path) && !staged.has(path)))
  const lines = due.map(([path, { mode, id }]) => `${mode} ${id}\t${path}`)
  if (lines.length > 0)
    await changeIndex(repository, ['update-index', '-z', '--index-info'], lines, 'review.commit.indexBehind')
  // Until git has noted the files' times, it would read them at every look.
  await runGit(repository, ['update-index', '-q', '--ignore-submodules', '--refresh'], { expect: [0, 1, 128] })
}

/** By path, the new side of each entry that a comparison names. A removed one has the mode 0. */
export async function entriesOf(place: GitPlace, command: string, ...args: string[]) {
  const { stdout } = await runGit(place, [command, '-z', '--no-abbrev', '--ignore-submodules=none', ...args, '--'])
  const pairs = [...batches(fromRecords(stdout), 2)].map(([record = '', path = '']) => {
    const [, mode, , id] = record.split(' ')
    return [path, { mode, id }] as const
  })
  return new Map(pairs)
}

/** By path, each entry as `update-index` takes it. */
async function stagedIn(place: GitPlace): Promise<Map<string, string>> {
  const records = fromRecords((await runGit(place, ['ls-files', '-z', '--stage'])).stdout)
  return new Map(
    records.map((record) => [record.slice(record.indexOf('\t') + 1), record.slice(0, record.indexOf('\t'))]),
  )
}

/** An agent's git may hold the index for a moment. */
async function changeIndex(place: GitPlace, args: string[], records: string[], key: Problem['key']): Promise<void> {
  for (let tries = 1; ; tries++) {
    const { code, stderr } = await runGit(place, args, { input: toRecords(records), expect: [0, 128] })
    if (code === 0) return
    if (tries === lockTries) throw new Failure({ key, detail: stderr.trim() })
    await sleep(lockPauseMs)
  }
}
