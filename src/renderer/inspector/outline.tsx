import { TableOfContents } from 'lucide-react'
import { useState } from 'react'
import { shortcuts } from '../../shared/commands'
import type { SessionSummary } from '../../shared/session'
import { useCommand } from '../app/commands'
import { t } from '../app/preferences'
import { IconButton } from '../ui/button'
import { deferred } from '../ui/deferred'

const PromptList = deferred(async () => (await import('./prompt-list')).PromptList)

/** The header's button for the list of the session's prompts. */
export function Outline({ session }: { session: SessionSummary }) {
  const [open, setOpen] = useState(false)
  useCommand('outline', () => setOpen(true))
  return (
    <>
      <IconButton
        icon={TableOfContents}
        label={t('command.outline')}
        keys={shortcuts.outline}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {open && <PromptList session={session} onClose={() => setOpen(false)} />}
    </>
  )
}
