/**
 * Commits chosen changes with `git commit`, so the user's settings, hooks and signing all apply.
 *
 * The commit is made from an index of its own, which holds HEAD and the chosen changes. The user's index changes only for
 * the files in it. `git commit --only` is not enough: it takes no untracked file, and it commits the contents of an ignored
 * file whose removal was chosen.
 */
import { randomUUID } from 'node:crypto'
import { lstat, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type FileChange, type FileVersion, isObjectId, modes } from '../../../shared/git'
import { printable } from '../../../shared/printable'
import { Failure, toProblem } from '../../../shared/problem'
import { terminalText } from '../../../shared/terminal-text'
import { toRecords } from '../git/bytes'
import { operationOf, type Repository } from '../git/repository'
import { type GitPlace, gitText, runGit } from '../git/run'
import { copyIndex, diffWorkingTree } from '../git/working-tree'
import { versionOf } from './listings'
import { catchUp, entriesOf, stageAhead } from './user-index'

const shownOutput = 20_000
const indexName = 'rejoin-index-'
/** Git goes on when Rejoin is killed, and no hook takes this long. */
const abandonedMs = 24 * 60 * 60_000

/** The repository's signal cancels it, but not the tidying of the index afterwards. */
export async function commit(
  { signal, ...repository }: Repository,
  { versions, message }: { versions: string[]; message: string },
): Promise<string> {
  // In the repository, as git's own are, since a hook may run in a container that sees nothing else.
  const index = join(repository.gitDir, indexName + randomUUID())
  const own = { ...repository, variables: { ...repository.variables, GIT_INDEX_FILE: index } }
  try {
    const chosen = await chosenChanges({ ...repository, signal }, versions)
    await copyIndex(repository, index)
    await stage({ ...own, signal }, chosen)
    if ((await headOf(repository)) !== repository.head) throw new Failure({ key: 'review.commit.stale' })
    const paths = chosen.flatMap((change) => [change.path, ...pathLeft(change)])
    const putBack = await stageAhead(repository, own, paths)
    const asUser = { cwd: repository.root, env: repository.env, variables: { GIT_INDEX_FILE: index }, signal }
    const options = { input: message, runsHooks: true }
    const failure = await runGit(asUser, ['commit', '--quiet', '--file=-'], options).then(() => undefined, refusal)
    const head = await headOf(repository)
    // Cancelling during a `post-commit` hook comes too late to stop the commit.
    if (!head || (failure && (head === repository.head || !(await holds(own, head))))) {
      // If this fails too, the files are only left staged.
      await putBack().catch(() => {})
      throw failure
    }
    await catchUp(repository, head, paths)
    return head
  } catch (error) {
    throw signal?.aborted && error === signal.reason ? new Failure({ key: 'review.commit.cancelled' }) : error
  } finally {
    await rm(index, { force: true })
    await removeAbandoned(repository).catch(() => {})
  }
}

/** The indexes of commits during which Rejoin was killed. A copy has its original's time, so it goes by `ctime`. */
async function removeAbandoned({ gitDir }: Repository): Promise<void> {
  for (const name of await readdir(gitDir)) {
    const path = join(gitDir, name)
    if (name.startsWith(indexName) && Date.now() - (await lstat(path)).ctimeMs > abandonedMs) await rm(path)
  }
}

async function chosenChanges(repository: Repository, versions: string[]): Promise<FileChange[]> {
  const operation = await operationOf(repository)
  if (operation) throw new Failure({ key: 'review.commit.operation', values: { operation } })
  const { files, conflicted } = await diffWorkingTree(repository, repository.head ?? repository.emptyTree)
  if (conflicted[0]) throw new Failure({ key: 'review.commit.conflicted', values: { path: conflicted[0] } })
  const wanted = new Set(versions)
  const { chosen = [], others = [] } = Object.groupBy(
    files.map(({ change }) => change),
    (change) => (wanted.has(versionOf(repository.root, change)) ? 'chosen' : 'others'),
  )
  if (chosen.length !== wanted.size) throw new Failure({ key: 'review.commit.stale' })
  // A file and a folder cannot share a name, so adding one would remove the other unasked.
  const arriving = chosen.filter(isAtNewPath).map(({ path }) => path)
  for (const other of others.flatMap(pathLeft)) {
    const path = arriving.find((one) => one.startsWith(`${other}/`) || other.startsWith(`${one}/`))
    if (path) throw new Failure({ key: 'review.commit.together', values: { path, other } })
  }
  return chosen
}

function isAtNewPath({ kind }: FileChange): boolean {
  return kind === 'added' || kind === 'renamed'
}

function pathLeft({ before, after }: FileChange): string[] {
  return before && before.path !== after?.path ? [before.path] : []
}

async function stage(own: Repository, chosen: FileChange[]): Promise<void> {
  await runGit(own, ['read-tree', '--no-recurse-submodules', ...(own.head ? ['--reset', '-i', own.head] : ['--empty'])])
  const entries = [
    ...chosen.flatMap(pathLeft).map((path) => `0 ${own.emptyBlob}\t${path}`),
    ...chosen.flatMap(entryFor),
  ]
  await runGit(own, ['update-index', '-z', '--index-info'], { input: toRecords(entries) })
  const files = chosen.flatMap(({ after }) => (after && after.mode !== modes.submodule ? after : []))
  await runGit(own, ['update-index', '-z', '--stdin'], { input: toRecords(files.map(({ path }) => path)) })
  const staged = await entriesOf(own, 'diff-index', '--cached', own.head ?? own.emptyTree)
  const differs = ({ path, id }: FileVersion) => isObjectId(id) && staged.has(path) && staged.get(path)?.id !== id
  if (files.some(differs)) throw new Failure({ key: 'review.commit.stale' })

  /** Git goes by a file's entry for whether to convert its line ends and, where the disk has none, for its mode. */
  function entryFor({ before, after }: FileChange): string[] {
    if (!after) return []
    const stays = before?.path === after.path && before.mode !== modes.submodule
    const id = after.mode === modes.submodule ? after.id : stays ? before.id : own.emptyBlob
    return [`${after.mode} ${id}\t${after.path}`]
  }
}

function refusal(error: unknown): unknown {
  const { key, detail = '' } = toProblem(error)
  if (key !== 'git.failed') return error
  return new Failure({ key: 'review.commit.refused', detail: printable(terminalText(detail.slice(-shownOutput))) })
}

async function headOf(place: GitPlace): Promise<string | undefined> {
  return (await gitText(place, ['rev-parse', '--quiet', '--verify', 'HEAD'], { expect: [0, 1] })) || undefined
}

async function holds(place: GitPlace, head: string): Promise<boolean> {
  return (await runGit(place, ['diff-index', '--cached', '--quiet', head, '--'], { expect: [0, 1] })).code === 0
}
