import { Clock, CornerDownRight, Pencil, Play, Undo2, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LiveState, HeldMessage } from '../../shared/live'
import type { PromptBlock } from '../../shared/items'
import { oneLine } from '../../shared/printable'
import { refOf, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { Button, IconButton } from '../ui/button'
import { Spinner } from '../ui/spinner'
import { nameOf } from './attachment-list'
import { attempt, useDraft } from './drafts'
import { focusBox } from './focus'
import { blocksOf, isEmpty } from './message'
import { cancelEditing, isWaiting, startEditing } from './queue-editing'

const list = 'max-h-[18vh] shrink-0 divide-y overflow-y-auto rounded-lg border bg-sunken'

/** The messages that wait for the turn to end, or after Stop or a failure, for the user. */
export function Queue({ live }: { live: LiveState }) {
  const messages = live.messages.filter(isWaiting)
  if (messages.length === 0) return null
  return (
    // The second half of a double click would land on the next message, which has moved up.
    <ul
      aria-label={t('composer.queue.list')}
      className={list}
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
    >
      {messages.map((message) => (
        <Line
          key={message.id}
          blocks={message.blocks}
          icon={<Clock aria-hidden size={14} className="shrink-0 text-faint" />}
        >
          <Actions live={live} message={message} />
        </Line>
      ))}
    </ul>
  )
}

function Actions({ live, message }: { live: LiveState; message: HeldMessage }) {
  const key = sessionKey(live)
  const edited = useDraft(key, (draft) => draft.editing?.id)
  const isEdited = edited === message.id
  const isPaused = message.status === 'paused'
  const steers = live.phase.kind === 'working' && live.abilities.steer
  const named = { ...refOf(live), id: message.id }
  const act = (action: () => Promise<unknown>) => {
    focusBox(key)
    void attempt(key, action)
  }
  return (
    <>
      <span className="shrink-0 text-faint">
        {t(`composer.queue.${message.editing ? 'editing' : isPaused ? 'paused' : 'waiting'}`)}
      </span>
      <span className="flex">
        {(steers || isPaused) && !message.editing && (
          <IconButton
            icon={steers ? CornerDownRight : Play}
            label={t(steers ? 'composer.queue.steer' : 'composer.queue.run')}
            onClick={() => act(() => call('chat.run', { ...named, steer: steers }))}
          />
        )}
        {isEdited ? (
          <Button variant="ghost" onClick={() => cancelEditing(live)}>
            {t('common.cancel')}
          </Button>
        ) : (
          <IconButton
            icon={Pencil}
            label={t('composer.queue.edit')}
            disabled={edited !== undefined}
            onClick={() => startEditing(live, message)}
          />
        )}
        <IconButton
          icon={X}
          label={t('composer.queue.remove')}
          onClick={() => (isEdited ? cancelEditing(live, true) : act(() => call('chat.withdraw', named)))}
        />
      </span>
    </>
  )
}

/** What waits while the box holds a queued message: what was in it before, and messages that have come back since. */
export function Aside({ draftKey }: { draftKey: string }) {
  const aside = useDraft(draftKey, (draft) => draft.editing?.aside)
  if (!aside || isEmpty(aside)) return null
  return (
    <ul aria-label={t('composer.queue.aside')} aria-live="polite" className={list}>
      <Line blocks={blocksOf(aside)} icon={<Undo2 aria-hidden size={14} className="shrink-0 text-faint" />}>
        <span className="shrink-0 pr-2.5 text-faint">{t('composer.queue.afterEdit')}</span>
      </Line>
    </ul>
  )
}

/** The messages that have left the box while their agent starts or stops, or a session that they mention is read. */
export function Sending({ messages }: { messages: readonly { id: string; blocks: PromptBlock[] }[] }) {
  if (messages.length === 0) return null
  return (
    <ul aria-label={t('composer.queue.sending')} className={list}>
      {messages.map(({ id, blocks }) => (
        <Line key={id} blocks={blocks} icon={<Spinner />} />
      ))}
    </ul>
  )
}

function Line({ blocks, icon, children }: { blocks: PromptBlock[]; icon: ReactNode; children?: ReactNode }) {
  const summary = blocks.map((block) => oneLine(nameOf(block))).join(' · ')
  return (
    <li className="flex h-8 items-center gap-2 pr-0.5 pl-3 text-sm">
      {icon}
      <span className="flex-1 truncate" title={summary}>
        {summary}
      </span>
      {children}
    </li>
  )
}
