/** Works out what merging and removing a worktree would do, and what it would lose. It changes no branch and no file. */
import { resolve } from 'node:path'
import { Failure, type Problem } from '../../../shared/problem'
import { type MergePlan, shortRef } from '../../../shared/worktrees'
import { isWithin } from '../../paths'
import { baseOf } from '../git/base'
import { fromRecords } from '../git/bytes'
import { type GitPlace, gitText, runGit } from '../git/run'
import { parentsOf } from '../undo/changes'
import { statOf } from '../undo/disk'
import { type Checkout, gitPaths, listCheckouts, listRefs, folderFor } from './checkouts'
import { exists, ignoredOnlyIn, isMidway, onlyStaged, uncommitted } from './contents'

const subjectsShown = 8
const pathsShown = 50

export interface Plan extends MergePlan {
  /** The repository's main checkout. */
  main: string
  /** Where the target is checked out, if anywhere. */
  into?: string
}

export async function planMerge({ cwd, env }: GitPlace, wanted?: string): Promise<Plan> {
  const top = resolve(await gitText({ cwd, env }, ['rev-parse', '--show-toplevel']))
  const place = { cwd: top, env }
  const [[main, ...linked], branches] = await Promise.all([listCheckouts(place), listRefs(place, 'refs/heads')])
  const own = linked.find((checkout) => checkout.top === top)
  if (!main || !own?.commit) throw new Failure({ key: 'worktree.isNone', values: { folder: top } })
  const targets = branches.filter((ref) => ref !== own.branch)
  const base = (await baseOf(place, own.branch && shortRef(own.branch)))?.ref.replace(
    /^refs\/remotes\/[^/]+/,
    'refs/heads',
  )
  const target = [wanted, base, main.branch, ...targets].find((ref) => ref && targets.includes(ref))
  if (!target || (wanted && target !== wanted)) throw new Failure({ key: 'worktree.noTarget' })

  const tip = own.commit
  const into = [main, ...linked].find(({ branch }) => branch === target)?.top
  // Branches that share no commit have no such list, and git refuses to merge them.
  const diff = ['diff', '--name-only', '--no-renames', '-z', `${target}...${tip}`, '--']
  const touched = fromRecords((await runGit(place, diff, { expect: [0, 128] })).stdout)
  const [log, ignored, losses, hindrances] = await Promise.all([
    gitText(place, ['log', '--no-show-signature', '--format=- %s', `${target}..${tip}`, '--']),
    ignoredOnlyIn(place, main.top, touched),
    lossesOf(place, own, linked),
    hindrancesOf(place, tip, target, touched, into),
  ])
  const subjects = log.split('\n').flatMap((line) => (line ? line.slice(2) : []))
  return {
    top,
    branch: own.branch,
    tip,
    target,
    targets,
    commits: { count: subjects.length, subjects: subjects.slice(0, subjectsShown) },
    // Any other branch may be one that the user means to keep.
    deletesBranch: own.branch !== undefined && isMadeFor(own.branch, top, main.top),
    ignored,
    obstacles: [...losses, ...(subjects.length > 0 ? hindrances : [])],
    main: main.top,
    into,
  }
}

/** Release 0.1.0 named the branch `rejoin-<id>`, and the folder after the id. */
function isMadeFor(branch: string, top: string, repository: string): boolean {
  return [shortRef(branch), shortRef(branch).replace(/^rejoin-/, '')].some(
    (name) => folderFor(repository, name) === top,
  )
}

async function lossesOf(place: GitPlace, own: Checkout, linked: Checkout[]): Promise<Problem[]> {
  const [changed, staged, midway, submodules] = await Promise.all([
    uncommitted(place),
    onlyStaged(place),
    isMidway(place),
    gitText(place, ['rev-parse', '--git-path', 'modules']).then((path) => exists(resolve(place.cwd, path))),
  ])
  const nested = linked.filter(({ top }) => top !== own.top && isWithin(top, own.top)).map(({ top }) => top)
  const found: (Problem | false)[] = [
    midway && { key: 'worktree.obstacle.midway', values: { folder: own.top } },
    listing('worktree.obstacle.uncommitted', [...new Set(changed).difference(new Set(staged))]),
    listing('worktree.obstacle.staged', staged),
    listing('worktree.obstacle.nested', nested),
    submodules && { key: 'worktree.obstacle.submodules' },
    own.isLocked && { key: 'worktree.obstacle.locked' },
  ]
  return found.filter((problem) => problem !== false)
}

async function hindrancesOf(
  place: GitPlace,
  tip: string,
  target: string,
  touched: string[],
  into?: string,
): Promise<Problem[]> {
  const values = { target: shortRef(target), folder: into ?? '' }
  // Git before 2.38 cannot try a merge without a checkout. The merge itself then finds the conflict.
  const trial = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', target, tip]
  const { code, stdout } = await runGit(place, trial, { expect: [0, 1, 128, 129] })
  const conflicts = code === 1 ? stdout.toString().split('\0').slice(1).filter(Boolean) : []
  const found = [listing('worktree.obstacle.conflict', conflicts, values)]
  if (into) {
    const there = { ...place, cwd: into }
    if (await isMidway(there)) found.push({ key: 'worktree.obstacle.midway', values })
    else found.push(listing('worktree.obstacle.inTheWay', await inTheWay(there, touched), values))
  }
  return found.filter((problem) => problem !== false)
}

/** Git refuses to overwrite most of these, but takes an ignored file to be of no value. */
async function inTheWay(place: GitPlace, touched: string[]): Promise<string[]> {
  const [changed, tracked] = await Promise.all([
    uncommitted(place).then((paths) => new Set(paths)),
    gitPaths(place, ['ls-files', '-z']).then((paths) => new Set(paths)),
  ])
  const written = new Set(touched)
  async function isLost(path: string): Promise<boolean> {
    if (tracked.has(path)) return changed.has(path)
    const stats = await statOf(place.cwd, path)
    if (!stats?.isDirectory()) return stats !== undefined || changed.has(path)
    const others = ['ls-files', '-z', '--others', '--directory', '--', `:(literal)${path}`]
    return written.has(path) && (await gitPaths(place, others)).length > 0
  }
  const lost: string[] = []
  // A file also gives way to a folder of its name.
  for (const path of new Set(touched.flatMap((one) => [...parentsOf(one), one])))
    if (await isLost(path)) lost.push(path)
  return lost
}

export function listing(key: Problem['key'], paths: string[], values = {}): Problem | false {
  const detail = [...paths.slice(0, pathsShown), ...(paths.length > pathsShown ? ['…'] : [])].join('\n')
  return paths.length > 0 && { key, values: { ...values, count: paths.length }, detail }
}
