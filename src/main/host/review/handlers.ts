import { resolve } from 'node:path'
import { findLines } from '../../../shared/comment-lines'
import type { Handlers, ParsedInput } from '../../../shared/ipc'
import type { Changes, ChangeScope, reviewCalls } from '../../../shared/ipc/review'
import { Failure, type Problem, toProblem } from '../../../shared/problem'
import { refOf } from '../../../shared/session'
import { readPlainFile } from '../agents/project-folder'
import { ignoresFolder, currentBranch, openRepository, type Repository } from '../git/repository'
import type { HostParts } from '../parts'
import { commit } from './commit'
import { compareBranch, compareSpan, compareUncommitted } from './compare'
import { Listings } from './listings'
import { RepositoryWatch } from './watch'

type Subject = ParsedInput<'review.watch'>
type Parts = Pick<
  HostParts,
  'emit' | 'environment' | 'sessions' | 'snapshots' | 'questionBeforeRunning' | 'closing' | 'awaited'
>

/** What is uncommitted today says little about a session that is older than this. */
const recentMs = 24 * 60 * 60_000

export function reviewHandlers(host: Parts): Handlers<keyof typeof reviewCalls> {
  const listings = new Listings()
  /** By the session's folder. */
  const committing = new Map<string, AbortController>()
  let watching: AbortController | undefined
  /** Ends the comparisons that nobody waits for any more. */
  let visit = new AbortController()

  /** Settings that cannot be read vouch for nothing. */
  const questionFor = ({ agent, cwd }: Subject): Promise<Problem | undefined> =>
    host.questionBeforeRunning(agent, cwd).catch(toProblem)

  async function open(subject: Subject, signal = host.closing): Promise<Repository | undefined> {
    if (!subject.cwd) return undefined
    const isTrusted = questionFor(subject).then((question) => question === undefined)
    return openRepository({ cwd: subject.cwd, env: await host.environment(), signal }, isTrusted)
  }

  async function changesIn(subject: Subject, scope: ChangeScope): Promise<Changes> {
    try {
      if (scope.kind === 'turn' || scope.kind === 'session') {
        const span = await host.snapshots.span(refOf(subject), scope.kind === 'turn' ? scope : { kind: 'session' })
        return span ? listings.list(await compareSpan(span, scope, subject.cwd)) : { kind: 'no-snapshot', scope }
      }
      const repository = await open(subject, AbortSignal.any([visit.signal, host.closing]))
      if (!repository || (await ignoresFolder(repository))) return { kind: 'no-repository', scope }
      const compared = await (scope.kind === 'branch' ? compareBranch : compareUncommitted)(repository)
      return compared ? listings.list(compared) : { kind: 'no-base', scope }
    } catch (error) {
      if (toProblem(error).key === 'git.missing') return { kind: 'no-git', scope }
      throw error
    }
  }

  return {
    async 'review.changes'({ scope, ...subject }) {
      if (scope) return changesIn(subject, scope)
      const { updatedAt = Date.now() } = host.sessions.get(subject) ?? {}
      const recent = Date.now() - updatedAt < recentMs ? await changesIn(subject, { kind: 'uncommitted' }) : undefined
      if (recent?.kind === 'no-git') return { kind: 'no-git', scope: { kind: 'session' } }
      return recent?.kind === 'compared' ? recent : changesIn(subject, { kind: 'session' })
    },

    'review.patch': (named) => listings.patch(named),
    'review.oldText': (named) => listings.oldText(named),

    async 'review.findLines'({ cwd, lines, around }) {
      const texts = (await readPlainFile(resolve(cwd, lines.path)))?.split('\n') ?? []
      return findLines(new Map(texts.map((text, index) => [index + 1, text])), { lines, around })
    },

    'review.watch'(subject) {
      watching?.abort()
      watching = new AbortController()
      const signal = AbortSignal.any([watching.signal, host.closing])
      const changed = () => host.emit('review.stale', { cwd: subject.cwd })
      return new RepositoryWatch(() => open(subject), changed, signal).start()
    },

    'review.unwatch': () => watching?.abort(),

    'review.leave'() {
      visit.abort()
      visit = new AbortController()
      listings.clear()
    },

    async 'review.beforeCommit'(subject) {
      const repository = await open(subject)
      return repository ? { branch: await currentBranch(repository), question: await questionFor(subject) } : {}
    },

    async 'review.commit'({ versions, message, ...subject }) {
      if (committing.has(subject.cwd)) throw new Failure({ key: 'review.commit.busy' })
      const work = new AbortController()
      committing.set(subject.cwd, work)
      try {
        const question = await questionFor(subject)
        if (question) throw new Failure(question)
        const repository = await open(subject)
        if (!repository) throw new Failure({ key: 'review.none.no-repository' })
        const signal = AbortSignal.any([work.signal, host.closing])
        return await host.awaited(commit({ ...repository, signal }, { versions, message }))
      } finally {
        committing.delete(subject.cwd)
        host.emit('review.stale', { cwd: subject.cwd })
      }
    },

    'review.cancelCommit': ({ cwd }) => committing.get(cwd)?.abort(),
  }
}
