/** Answers the calls that undo turns and revert changes. Files are only ever restored in the session's own project. */
import { realpath } from 'node:fs/promises'
import type { Handlers, ParsedInput } from '../../../shared/ipc'
import type { Restored, undoCalls } from '../../../shared/ipc/undo'
import { Failure } from '../../../shared/problem'
import { refOf, type SessionRef, sessionKey } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import { isWithin } from '../../paths'
import { openRepository } from '../git/repository'
import type { HostParts } from '../parts'
import { formatOf } from './object-store'
import { alike, netChanges, planOf, undoables } from './plan'
import { type Restore, restore } from './restore'
import { gitSides, revertOf, snapshotSides } from './revert'
import type { Snapshots } from './snapshots'
import type { Views } from './views'

type Parts = Pick<HostParts, 'emit' | 'environment' | 'questionBeforeRunning'> & {
  sessions: Pick<HostParts['sessions'], 'find'>
  liveSessions: Pick<HostParts['liveSessions'], 'states'>
}

export function undoHandlers(host: Parts, snapshots: Snapshots, views: Views): Handlers<keyof typeof undoCalls> {
  const restores = new TaskQueue()

  async function folderOf(ref: SessionRef): Promise<string> {
    const live = host.liveSessions.states().find((state) => sessionKey(state) === sessionKey(ref))
    const cwd = (await host.sessions.find(ref.sessionId, ref.agent))?.cwd || live?.cwd
    if (!cwd) throw new Failure({ key: 'undo.noFolder' })
    return cwd
  }

  async function requireInside(ref: SessionRef, root: string): Promise<void> {
    const cwd = await folderOf(ref)
    if (!isWithin(await realpath(cwd).catch(() => cwd), root))
      throw new Failure({ key: 'undo.elsewhere', values: { root, cwd } })
  }

  async function find({ id, onward, ...ref }: ParsedInput<'undo.plan'>) {
    if (snapshots.running(ref)) throw new Failure({ key: 'undo.running' })
    const all = await snapshots.entries(ref)
    const first = all.find((entry) => entry.id === id)
    if (!first || first.problem) throw new Failure(first?.problem ?? { key: 'undo.gone' })
    await requireInside(ref, first.root)
    const entries = onward ? alike(all.slice(all.indexOf(first)), first) : [first]
    return { first, entries, changes: onward ? netChanges(entries) : first.changes }
  }

  async function carryOut(work: Restore): Promise<Restored> {
    const paths = work.files.map(({ path }) => path)
    for (const folder of snapshots.folders.all)
      if (folder.copy.place.root === work.root) folder.noteRestore(work.ref, paths)
    return restore(snapshots.archive, work).finally(() => host.emit('undo.changed', work.ref))
  }

  async function revert({ scope, file, hunk, ...ref }: ParsedInput<'undo.revert'>): Promise<Restored> {
    const common = { ref, since: Infinity, together: true }
    if (scope.kind === 'turn' || scope.kind === 'session') {
      const view = await views.view(ref, scope.kind === 'turn' ? scope : { kind: scope.kind })
      if (!view) throw new Failure({ key: 'undo.gone' })
      const { root, format, changes, objects: borrowed } = view
      await requireInside(ref, root)
      return snapshots.withStore(format, async (store) => {
        const files = await revertOf(root, store, snapshotSides(store, changes), { file, hunk })
        return carryOut({ ...common, root, files, store, borrowed })
      })
    }
    const cwd = await folderOf(ref)
    const question = await host.questionBeforeRunning(ref.agent, cwd)
    const repository = await openRepository({ cwd, env: await host.environment() }, !question)
    if (!repository) throw new Failure({ key: 'undo.stale' })
    const { root, emptyTree } = repository
    return snapshots.withStore(formatOf(emptyTree), async (store) => {
      const files = await revertOf(root, store, gitSides(store, repository, question), { file, hunk })
      return carryOut({ ...common, root, files, store, borrowed: [] })
    })
  }

  return {
    async 'undo.list'(ref) {
      const listed = undoables(await restores.run(() => snapshots.entries(ref)))
      const { id, at = 0, prompts = [] } = snapshots.running(ref)?.turn ?? {}
      const nothing = { files: 0, added: 0, removed: 0, uncovered: 0 }
      return id ? [...listed, { id, kind: 'turn', at, prompts, running: true, ...nothing }] : listed
    },

    async 'undo.plan'(target) {
      const { first, entries, changes } = await find(target)
      return planOf(first, entries, changes)
    },

    'undo.restore': ({ files: chosen, ...target }) =>
      restores.run(async () => {
        const ref = refOf(target)
        const { first, changes } = await find(target)
        const seen = new Map(chosen.map((file) => [file.path, file.seen]))
        const files = changes.flatMap(({ path, before }) =>
          seen.has(path) ? [{ path, seen: seen.get(path) ?? '', version: before }] : [],
        )
        const borrowed = [snapshots.archive.folderOf(ref)]
        return snapshots.withStore(first.format, (store) =>
          carryOut({
            ref,
            root: first.root,
            files,
            since: first.at,
            store,
            borrowed,
            isReversal: first.kind === 'restore',
          }),
        )
      }),

    'undo.revert': (request) => restores.run(() => revert(request)),
  }
}
