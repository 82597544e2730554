import { useState } from 'react'
import type { SessionSummary } from '../../shared/session'
import { useCommand } from '../app/commands'
import { deferred } from '../ui/deferred'

const CommitDialog = deferred(async () => (await import('./commit-dialog')).CommitDialog)

/** Offers the command for the session in view, and holds its dialog. */
export function CommitCommand({ session }: { session: SessionSummary }) {
  const [open, setOpen] = useState(false)
  useCommand('commit', session.cwd !== '' && !session.folderMissing && (() => setOpen(true)))
  return open && <CommitDialog session={session} onClose={() => setOpen(false)} />
}
