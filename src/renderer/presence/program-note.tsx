import { clsx } from 'clsx'
import { Hourglass, SquareTerminal } from 'lucide-react'
import type { Presence, Program } from '../../shared/presence'
import { sessionKey } from '../../shared/session'
import { agentName, t } from '../app/preferences'
import { report } from '../app/toasts'
import { useDraft } from '../composer/drafts'
import { isEmpty } from '../composer/message'
import { stopSending } from '../composer/outbox'
import { Sending } from '../composer/queue'
import { Button } from '../ui/button'
import { describeCall } from '../ui/describe-call'
import { placeOf, programActions, sendWhenFree } from './actions'

/** Who else has the session open, and the ways to carry on. */
export function ProgramNote({ presence, program }: { presence: Presence; program: Program }) {
  const key = sessionKey(presence)
  const hasText = useDraft(key, (draft) => !isEmpty(draft))
  const waiting = useDraft(key, (draft) => draft.sending).filter((message) => !message.to)
  const { goToTerminal, takeOver } = programActions(presence)
  const { status } = presence
  const isServer = program.kind === 'server'
  const Icon = isServer ? Hourglass : SquareTerminal
  const values = { agent: agentName(presence.agent), place: placeOf(program) }
  // It may be a subagent's, or a later step of a script, and so have no row in sight.
  const awaited = status === 'waiting' && presence.call ? describeCall(presence.call, '') : undefined
  const offers = [
    ['presence.goTo', goToTerminal],
    ['presence.takeOver.offer', takeOver],
    ['presence.whenFree.offer', hasText && waiting.length === 0 && (() => sendWhenFree(presence))],
    ['common.cancel', waiting.length > 0 && (() => stopSending(key))],
  ] as const
  return (
    <>
      <Sending messages={waiting} />
      <div
        className={clsx(
          'flex flex-wrap items-start gap-x-2.5 gap-y-1 rounded-lg border py-1.5 pr-1.5 pl-3',
          status === 'waiting' ? 'border-waiting/30 bg-waiting/6' : 'bg-sunken',
        )}
      >
        <Icon
          aria-hidden
          size={15}
          className={clsx('mt-1.5 shrink-0', status === 'waiting' ? 'text-waiting' : 'text-faint')}
        />
        <p role="status" className="min-w-0 flex-1 basis-48 py-1 wrap-anywhere">
          {t(
            isServer
              ? status === 'working'
                ? 'presence.serverWorking'
                : 'presence.server'
              : `presence.status.${status}`,
            values,
          )}
          {program.isGuess && status === 'idle' && ` ${t('presence.maybeLeft')}`}
          {waiting.length > 0 && ` ${t('presence.whenFree.waiting')}`}
          {awaited && (
            <span className="block truncate font-mono text-code text-soft">
              {[awaited.verb, awaited.subject].filter(Boolean).join(' ')}
            </span>
          )}
        </p>
        <div className="ml-auto flex flex-wrap gap-1.5">
          {offers.map(
            ([label, action]) =>
              action && (
                <Button key={label} onClick={() => void Promise.try(action).catch(report)}>
                  {t(label)}
                </Button>
              ),
          )}
        </div>
      </div>
    </>
  )
}
