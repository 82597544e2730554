import { shortRef } from '../../../shared/worktrees'
import { type GitPlace, gitText } from './run'

export interface Base {
  /** In full, such as `refs/remotes/origin/main`. */
  ref: string
  /** As a person says it, such as `origin/main`. */
  name: string
  /** A local base's copy at `origin`, which may be ahead of it. */
  published?: string
}

const usualBases = ['main', 'master', 'trunk', 'develop']

/**
 * The branch that `branch` is to be compared with, and merged into: the one that it was made from, if its reflog says,
 * or else the remote's default branch, or one of the usual names. A default branch's own base is its remote's copy.
 */
export async function baseOf(place: GitPlace, branch: string | undefined): Promise<Base | undefined> {
  const [listed, origin] = await Promise.all([
    gitText(place, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']),
    branch && createdFrom(place, branch),
  ])
  const refs = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]))
  const remoteDefault = refs.get('refs/remotes/origin/HEAD')
  const defaults = [...(remoteDefault ? [shortRef(remoteDefault).replace('origin/', '')] : []), ...usualBases]
  // A branch that was checked out from a remote was made from its own copy there, which is no base.
  const madeFrom = origin ? [origin, `refs/heads/${origin}`, `refs/remotes/${origin}`] : []
  const candidates = [
    ...madeFrom.filter((ref) => ref.replace(/^refs\/remotes\/[^/]+\//, '') !== branch),
    ...defaults.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
  ]
  const ref = candidates.find((one) => refs.has(one) && one !== `refs/heads/${branch}`)
  if (!ref) return undefined
  const copy = ref.replace(/^refs\/heads\//, 'refs/remotes/origin/')
  return { ref, name: shortRef(ref), published: copy !== ref && refs.has(copy) ? copy : undefined }
}

async function createdFrom(place: GitPlace, branch: string): Promise<string | undefined> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', `refs/heads/${branch}`, '--']
  const oldest = (await gitText(place, args, { expect: [0, 128] })).split('\n').at(-1)
  return /^branch: Created from (.+)/.exec(oldest ?? '')?.[1]
}
