import { useActionState, useState } from 'react'
import { type Problem, settle } from '../../shared/problem'
import type { SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { ProblemNote } from '../ui/problem-note'

interface Props {
  session: SessionRef
  title: string
  onClose: () => void
}

export function RenameDialog({ session, title: initial, onClose }: Props) {
  const [title, setTitle] = useState(initial)
  const [problem, save, saving] = useActionState<Problem | undefined>(async () => {
    const outcome = await settle(() => call('chat.rename', { ...session, title }))
    if ('problem' in outcome) return outcome.problem
    onClose()
    return undefined
  }, undefined)
  return (
    <Dialog title={t('session.rename')} width="narrow" onClose={onClose}>
      <form action={save} className="flex gap-2">
        <input
          data-autofocus
          aria-label={t('session.title')}
          maxLength={500}
          value={title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
          className="field flex-1"
        />
        <Button type="submit" variant="primary" disabled={saving || !title.trim()}>
          {t('common.save')}
        </Button>
      </form>
      {problem && <ProblemNote problem={problem} agent={session.agent} />}
    </Dialog>
  )
}
