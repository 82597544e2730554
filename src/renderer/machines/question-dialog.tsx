import { type SubmitEvent, useId, useState } from 'react'
import type { SshQuestion } from '../../shared/machines'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'

/** A passphrase, a code or a new host key, in ssh's own words. */
export function QuestionDialog({ question: { id, machine, text, kind } }: { question: SshQuestion }) {
  const form = useId()
  const [secret, setSecret] = useState('')
  const answer = (given?: string) => void call('machines.answer', { id, text: given }).catch(report)
  function submit(event: SubmitEvent) {
    event.preventDefault()
    answer(kind === 'confirm' ? 'yes' : secret)
  }
  const actions = (
    <>
      <Button data-autofocus={kind !== 'secret' || undefined} onClick={() => answer()}>
        {t('common.cancel')}
      </Button>
      {kind !== 'notice' && (
        <Button type="submit" form={form} variant="primary">
          {t(kind === 'confirm' ? 'machines.yes' : 'machines.proceed')}
        </Button>
      )}
    </>
  )
  return (
    <Dialog title={t('machines.question', { machine })} onClose={() => answer()} actions={actions}>
      <form id={form} className="flex flex-col gap-3" onSubmit={submit}>
        <pre className="font-mono text-code wrap-anywhere whitespace-pre-wrap">{text.trim()}</pre>
        {kind === 'secret' && (
          <>
            <input
              data-autofocus
              type="password"
              autoComplete="off"
              aria-label={t('machines.answer')}
              className="field"
              value={secret}
              onChange={({ target }) => setSecret(target.value)}
            />
            <p className="text-sm text-faint">{t('machines.notKept')}</p>
          </>
        )}
      </form>
    </Dialog>
  )
}
