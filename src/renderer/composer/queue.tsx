import { Clock, CornerDownRight, Pencil, Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChannelState, QueuedMessage } from '../../shared/channel'
import type { PromptBlock } from '../../shared/items'
import { oneLine } from '../../shared/printable'
import { refOf, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { IconButton } from '../ui/button'
import { Spinner } from '../ui/spinner'
import { nameOf } from './attachment-list'
import { attempt, putDraft, sendBlocks, useDraft } from './drafts'
import { focusBox } from './focus'

const list = 'max-h-[18vh] shrink-0 divide-y overflow-y-auto rounded-lg border bg-sunken'

/** The messages that wait for the turn to end, or after Stop or a failure, for the user. */
export function Queue({ channel }: { channel: ChannelState }) {
  if (channel.queue.length === 0) return null
  const key = sessionKey(channel)
  const { kind } = channel.phase
  const paused = kind === 'idle' || kind === 'failed'
  const sendNow = (message: QueuedMessage) => {
    focusBox(key)
    sendBlocks(key, message.blocks, async (blocks) => {
      if (await withdraw(channel, message)) await call('chat.send', { ...refOf(channel), blocks, steer: !paused })
    })
  }
  return (
    // The second half of a double click would land on the next message, which has moved up.
    <ul
      aria-label={t('composer.queue.list')}
      className={list}
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
    >
      {channel.queue.map((message) => (
        <Line
          key={message.id}
          blocks={message.blocks}
          icon={<Clock aria-hidden size={14} className="shrink-0 text-faint" />}
        >
          <span className="shrink-0 text-faint">{t(paused ? 'composer.queue.paused' : 'composer.queue.waiting')}</span>
          <span className="flex">
            {(paused || (kind === 'working' && channel.abilities.steer)) && (
              <IconButton
                icon={paused ? Play : CornerDownRight}
                label={t(paused ? 'composer.queue.run' : 'composer.queue.steer')}
                onClick={() => sendNow(message)}
              />
            )}
            <IconButton icon={Pencil} label={t('composer.queue.edit')} onClick={() => editQueued(channel, message)} />
            <IconButton
              icon={X}
              label={t('composer.queue.remove')}
              onClick={() => {
                focusBox(key)
                void attempt(key, () => withdraw(channel, message))
              }}
            />
          </span>
        </Line>
      ))}
    </ul>
  )
}

export function editQueued(channel: ChannelState, message: QueuedMessage): void {
  void attempt(sessionKey(channel), async () => {
    if (await withdraw(channel, message)) putDraft(channel, message.blocks)
  })
}

function withdraw(channel: ChannelState, { id }: QueuedMessage): Promise<boolean> {
  return call('chat.withdraw', { ...refOf(channel), id })
}

/** The messages that have left the box while their agent is still starting. */
export function Sending({ draftKey }: { draftKey: string }) {
  const sending = useDraft(draftKey, (draft) => draft.sending)
  if (sending.length === 0) return null
  return (
    <ul aria-label={t('composer.queue.sending')} className={list}>
      {sending.map((blocks, index) => (
        <Line key={index} blocks={blocks} icon={<Spinner />} />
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
