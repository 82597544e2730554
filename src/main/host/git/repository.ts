/**
 * Finds a folder's repository, as a place in which git can look safely: it runs no hook and fetches nothing, and unless
 * the folder is trusted, it runs no filter or fsmonitor either.
 *
 * Two things are up to the command. One that compares the working tree takes `submoduleOption`, since a submodule has
 * settings of its own. And `git diff` and `git add` are not for looking: one rewrites the index, and the other enters
 * submodules whatever it is told.
 */
import { access } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join, resolve } from 'node:path'
import type { Operation } from '../../../shared/git'
import { Failure } from '../../../shared/problem'
import type { Environment } from '../environment'
import { fromRecords, toRecords } from './bytes'
import { type GitPlace, gitText, runGit } from './run'

/** Its `cwd` is the root. A command that should run the user's hooks takes `{ cwd: root, env }` instead. */
export interface Repository extends GitPlace {
  root: string
  /** The way from the root to the folder that was asked for: empty, or ending in `/`. */
  prefix: string
  /** This worktree's own. */
  gitDir: string
  /** Shared by all worktrees. It holds the objects. */
  commonDir: string
  /** Absent before the first commit. */
  head?: string
  emptyTree: string
  emptyBlob: string
  trusted: boolean
  /** The filters that are kept from running. */
  skippedFilters: string[]
  /** Its settings keep untracked files out of `git status`, as is usual for a repository of a whole home folder. */
  hidesUntracked: boolean
}

type Setting = [key: string, value: string]

const emptyObjects = {
  sha1: {
    emptyTree: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
    emptyBlob: 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  },
  sha256: {
    emptyTree: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
    emptyBlob: '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
  },
}

/** Undefined if the folder is gone, or in no working tree. Settings change, so open it anew for each piece of work. */
export async function openRepository(
  place: GitPlace,
  isTrusted: boolean | Promise<boolean> = false,
): Promise<Repository | undefined> {
  const [location, config, trusted] = await Promise.all([locate(place), readConfig(place), isTrusted])
  if (!location) return undefined
  if (!config.has(probe)) throw new Failure({ key: 'git.tooOld' })
  const named = (pattern: RegExp) => [...new Set([...config.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []))]
  const skippedFilters = trusted ? [] : named(/^filter\.(.*)\.\w+$/s)
  const hooks = named(/^hook\.(.*)\.\w+$/s)
  // A name that is not UTF-8 cannot be handed back to git, so what it names could not be turned off.
  if (![...skippedFilters, ...hooks].every((name) => name.isWellFormed())) throw new Failure({ key: 'git.oddSetting' })
  const settings: Setting[] = [
    ['core.hooksPath', devNull],
    ...hooks.map((name): Setting => [`hook.${name}.enabled`, 'false']),
    // Writing a copy of a split index would add a file to the repository.
    ['core.splitIndex', 'false'],
    ['core.safecrlf', 'false'],
    ...(trusted ? [] : [['core.fsmonitor', ''] satisfies Setting]),
    ...skippedFilters.flatMap((name) =>
      ['clean', 'smudge', 'process', 'required'].map((key): Setting => [`filter.${name}.${key}`, '']),
    ),
  ]
  const variables = {
    ...settingVariables(place.env, settings),
    // `core.worktree` can put the root in another repository, whose settings were not read.
    GIT_DIR: location.gitDir,
    GIT_WORK_TREE: location.root,
    // A partial clone fetches what it lacks, with programs that its settings name.
    ...(trusted ? {} : { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none:' }),
  }
  const hidesUntracked = /^(no|false|off|0)$/i.test(config.get('status.showuntrackedfiles') ?? '')
  return { ...place, ...location, cwd: location.root, variables, trusted, skippedFilters, hidesUntracked }
}

export function submoduleOption({ trusted }: Repository): string[] {
  return trusted ? [] : ['--ignore-submodules=dirty']
}

/** Git knows nothing of a folder that it ignores, and would say that nothing has changed there. */
export async function ignoresFolder(repository: Repository): Promise<boolean> {
  if (!repository.prefix) return false
  const input = toRecords([`./${repository.prefix.slice(0, -1)}`])
  return (await runGit(repository, ['check-ignore', '-z', '--stdin'], { input, expect: [0, 1] })).code === 0
}

/** Undefined while HEAD is detached. */
export async function currentBranch(place: GitPlace): Promise<string | undefined> {
  const name = await gitText(place, ['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1] })
  return name.replace(/^refs\/heads\//, '') || undefined
}

const operationFiles = [
  ['rebase', 'rebase-merge'],
  ['rebase', 'rebase-apply'],
  ['merge', 'MERGE_HEAD'],
  ['cherry-pick', 'CHERRY_PICK_HEAD'],
  ['revert', 'REVERT_HEAD'],
] as const

export async function operationOf({ gitDir }: Repository): Promise<Operation | undefined> {
  const found = await Promise.allSettled(operationFiles.map(([, file]) => access(join(gitDir, file))))
  return operationFiles.find((_, index) => found[index]?.status === 'fulfilled')?.[0]
}

const questions = ['--show-toplevel', '--show-prefix', '--absolute-git-dir', '--git-common-dir', '--show-object-format']

async function locate(place: GitPlace) {
  const { code, stdout, stderr } = await runGit(
    place,
    ['rev-parse', '--path-format=absolute', ...questions, '--quiet', '--verify', 'HEAD'],
    { expect: [0, 1, 128], env: { LC_ALL: 'C' } },
  )
  if (code === 128) {
    if (/not a git repository|cannot change to|must be run in a work tree/.test(stderr)) return undefined
    throw new Failure({ key: 'git.failed', detail: stderr.trim() })
  }
  let answers = stdout.toString().split('\n').slice(0, -1)
  const head = code === 0 ? answers.pop() : undefined
  // A folder's name can hold a line break.
  if (answers.length !== questions.length) {
    answers = await Promise.all(questions.map((one) => gitText(place, ['rev-parse', '--path-format=absolute', one])))
  }
  const [root = '', prefix = '', gitDir = '', commonDir = '', format] = answers
  const empty = emptyObjects[format === 'sha256' ? format : 'sha1']
  return { root: resolve(root), prefix, gitDir: resolve(gitDir), commonDir: resolve(commonDir), head, ...empty }
}

/** Git before 2.31 ignores settings in variables, which this one shows. */
const probe = 'rejoin.probe'

async function readConfig(place: GitPlace): Promise<Map<string, string | undefined>> {
  const env = settingVariables(place.env, [[probe, 'true']])
  const { stdout } = await runGit(place, ['config', '--list', '-z'], { env, expect: [0, 128] })
  return new Map(fromRecords(stdout).map((record) => record.split('\n', 2) as [string, string | undefined]))
}

/** Unlike `-c`, these take any name. They follow the user's own. */
function settingVariables(env: Environment, settings: Setting[]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ])
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) }
}
