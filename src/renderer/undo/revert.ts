import type { FileChange, Hunk } from '../../shared/git'
import type { ChangeScope } from '../../shared/ipc/review'
import type { SessionRef } from '../../shared/session'

export interface Revert {
  session: SessionRef
  scope: ChangeScope
  file: FileChange
  /** Without one, the whole file. */
  hunk?: Hunk
}

export async function revertChange(_revert: Revert): Promise<void> {}
