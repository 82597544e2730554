/** The way out when an agent ignores Stop, or leaves a command running. */
import { OctagonX } from 'lucide-react'
import { useState } from 'react'
import type { LiveState } from '../../shared/live'
import { refOf, sessionKey, type SessionRef } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { attempt } from './drafts'
import { focusBox } from './focus'

export function ForceNote({ live }: { live: LiveState }) {
  const { phase, background } = live
  const overdue = phase.kind === 'stopping' && phase.overdue
  return overdue || background.length > 0 ? <Note live={live} overdue={overdue} /> : null
}

function Note({ live, overdue }: { live: LiveState; overdue: boolean }) {
  const [neighbours, setNeighbours] = useState<SessionRef[]>()
  const key = sessionKey(live)
  const agent = agentName(live.agent)
  const force = async () => {
    setNeighbours(undefined)
    await call('chat.force', refOf(live))
    focusBox(key)
  }
  const ask = async () => {
    const others = await call('chat.neighbours', refOf(live))
    if (others.length > 0) setNeighbours(others)
    else await force()
  }
  return (
    <div className="flex shrink-0 items-start gap-2.5 rounded-lg border border-waiting/30 bg-waiting/6 py-1.5 pr-1.5 pl-3">
      <OctagonX aria-hidden size={15} className="mt-1.5 shrink-0 text-waiting" />
      <div role="status" className="min-w-0 flex-1 py-1">
        {overdue
          ? t('composer.force.overdue', { agent })
          : t('composer.force.background', { count: live.background.length })}
        {live.background.map((command, index) => (
          <p key={index} title={command} className="truncate font-mono text-code text-soft">
            {command}
          </p>
        ))}
      </div>
      <Button title={t('composer.force.hint', { agent })} onClick={() => void attempt(key, ask)}>
        {t('composer.force.action')}
      </Button>
      {neighbours && (
        <Dialog
          title={t('composer.force.confirm', { count: neighbours.length })}
          width="narrow"
          onClose={() => setNeighbours(undefined)}
          actions={
            <>
              <Button data-autofocus onClick={() => setNeighbours(undefined)}>
                {t('common.cancel')}
              </Button>
              <Button variant="danger" onClick={() => void attempt(key, force)}>
                {t('composer.force.action')}
              </Button>
            </>
          }
        >
          <p className="text-soft">{t('composer.force.shared', { agent })}</p>
          <ul className="list-inside list-disc">
            {neighbours.map(sessionKey).map((other) => (
              <li key={other} className="truncate">
                {titleOf(other)}
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </div>
  )
}

function titleOf(key: string): string {
  return useSessions.getState().byKey.get(key)?.title ?? useLiveStates.getState()[key]?.title ?? t('common.untitled')
}
