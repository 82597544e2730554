/** The ways to a restore, and what is said after one. */
import { rowsOf } from '../../shared/fold'
import type { Restored, Undoable } from '../../shared/ipc/undo'
import { unmasked } from '../../shared/printable'
import { Failure, type Sentence, settle } from '../../shared/problem'
import type { UserRow } from '../../shared/rows'
import type { SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { say, t } from '../app/preferences'
import { confirm, dismissWhere, reportProblem } from '../app/toasts'
import { useView } from '../session/view'
import { turnOf, withReplayed } from './turn-outcome'

/** Used again, it goes one turn further back. */
export function undoLastTurn(ref: SessionRef, undoables: Undoable[]): void {
  const target = undoables.findLast(
    ({ kind, files, running, undone }) => kind === 'turn' && (running || (files > 0 && undone !== 'all')),
  )
  if (!target) throw new Failure({ key: 'undo.noTurn' })
  openDialog({ kind: 'undo', request: { ref, target } })
}

/** Asks first whether the files should go back too, where they can. */
export async function forkWithFiles(ref: SessionRef, prompt: UserRow, fork: () => Promise<void>): Promise<void> {
  const target = turnOf(prompt, withReplayed(await call('undo.list', ref), rowsOf(useView.getState().transcript)))
  const plan = target && (await settle(() => call('undo.plan', { ...ref, id: target.id, onward: true })))
  if (target && plan && 'value' in plan) {
    const { files, leftOut } = plan.value
    const differs = files.length > 0 || leftOut.some(({ changed }) => changed)
    return differs ? openDialog({ kind: 'undo', request: { ref, target, fork } }) : fork()
  }
  await fork()
  confirm(
    plan && 'problem' in plan
      ? { key: 'undo.filesStayBecause', values: { cause: say(plan.problem) } }
      : { key: 'undo.filesStayUnknown' },
  )
}

export function announce(ref: SessionRef, { id, failed, failures }: Restored, done: Sentence): void {
  dismissWhere(({ key }) => key === 'undo.stale')
  if (id) confirm(done, { label: t('undo.undo'), run: () => takeBack(ref, id) })
  if (failures === 0) return
  const detail = failed.map(({ path, problem }) => `${unmasked(path)}: ${say(problem)}`).join('\n')
  reportProblem({ key: 'undo.notRestored', values: { count: failures }, detail })
}

/** At once, unless there is something to choose. */
async function takeBack(ref: SessionRef, id: string): Promise<void> {
  const { files } = await call('undo.plan', { ...ref, id })
  if (files.length === 0 || files.some(({ doubt }) => doubt))
    return openDialog({ kind: 'undo', request: { ref, target: { id, kind: 'restore' } } })
  const restored = await call('undo.restore', { ...ref, id, files })
  announce(ref, restored, { key: 'undo.restored', values: { count: restored.files } })
}
