/** A repository's checkouts and branches. */
import { basename, join, resolve } from 'node:path'
import type { Bases } from '../../../shared/worktrees'
import { fromRecords, toRecords } from '../git/bytes'
import { type GitPlace, gitText, runGit } from '../git/run'

const mostRefs = 200

export interface Checkout {
  top: string
  commit?: string
  /** A full ref name. */
  branch?: string
  isLocked: boolean
}

/** Where Rejoin puts a branch's worktree: beside the repository, out of its searches. */
export function folderFor(repository: string, branch: string): string {
  return join(`${repository}.worktrees`, `${basename(repository)}-${branch.replaceAll(/[/<>|"]/g, '-')}`)
}

/** The main checkout comes first. */
export async function listCheckouts(place: GitPlace): Promise<Checkout[]> {
  const records = (await gitText(place, ['worktree', 'list', '--porcelain'])).split('\n\n').filter(Boolean)
  return records.map((record) => {
    const field = (name: string) => new RegExp(`^${name}(?: (.*))?$`, 'm').exec(record)
    return {
      top: resolve(field('worktree')?.[1] ?? ''),
      commit: field('HEAD')?.[1],
      branch: field('branch')?.[1],
      isLocked: field('locked') !== null,
    }
  })
}

export async function listBases(place: GitPlace): Promise<Bases | undefined> {
  const head = await gitText(place, ['rev-parse', '--show-toplevel', '--symbolic-full-name', 'HEAD', '--']).catch(
    () => undefined,
  )
  if (head === undefined) return undefined
  const current = /^refs\/heads\/.*$/m.exec(head)?.[0]
  const [local, remote] = await Promise.all(
    ['refs/heads', 'refs/remotes'].map((kind) => listRefs(place, kind, [`--count=${mostRefs}`])),
  )
  return { current, refs: [...new Set([current ?? [], local ?? [], remote ?? []].flat())] }
}

/** The latest first, without those that only point at another. */
export async function listRefs(place: GitPlace, below: string, options: string[] = []): Promise<string[]> {
  const format = '--format=%(if)%(symref)%(then)%(else)%(refname)%(end)'
  return (await gitText(place, ['for-each-ref', '--sort=-committerdate', format, ...options, below]))
    .split('\n')
    .filter(Boolean)
}

/** The paths that a command prints with `-z`. */
export async function gitPaths(place: GitPlace, args: string[], input?: string[]): Promise<string[]> {
  const { stdout } = await runGit(place, args, { input: input && toRecords(input), expect: [0, 1] })
  return fromRecords(stdout)
}
