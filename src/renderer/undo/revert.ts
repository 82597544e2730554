import type { FileChange, Hunk } from '../../shared/git'
import type { ChangeScope } from '../../shared/ipc/review'
import { refOf, type SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { announce } from './actions'

export interface Revert {
  session: SessionRef
  scope: ChangeScope
  file: FileChange
  /** Without one, the whole file. */
  hunk?: Hunk
}

/** Fails, with nothing changed, if the file is no longer as the diff shows it. */
export async function revertChange({ session, scope, file, hunk }: Revert): Promise<void> {
  const ref = refOf(session)
  announce(ref, await call('undo.revert', { ...ref, scope, file, hunk }), { key: 'undo.reverted' })
}
