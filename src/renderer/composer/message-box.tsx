/** The frame around a draft: its comments, attachments and text, and a row of controls. */
import { clsx } from 'clsx'
import { ArrowUp, Paperclip } from 'lucide-react'
import { type ClipboardEvent, type ReactNode, use, useRef } from 'react'
import type { LiveState } from '../../shared/live'
import { toProblem } from '../../shared/problem'
import { OnMachine } from '../app/machines'
import { agentName, t } from '../app/preferences'
import { pathOn } from '../machines/send-file'
import { IconButton } from '../ui/button'
import { AttachmentList } from './attachment-list'
import { attachmentsFrom, checkSendable } from './attachments'
import { CommentList } from './comment-list'
import { attempt, draftOf, editDraft, useDraft } from './drafts'
import { focusBox } from './focus'
import { distinct, isEmpty } from './message'
import { type InputProps, MessageInput } from './message-input'
import { useFileDrop } from './use-file-drop'

interface Props extends Omit<InputProps, 'commands'> {
  agent: string
  /** Present once the agent has said what it can do. */
  offer?: Pick<LiveState, 'abilities' | 'commands'>
  options: ReactNode
  /** Goes just before Send. */
  actions?: ReactNode
}

export function MessageBox({ agent, offer, options, actions, onSend, ...input }: Props) {
  const { draftKey } = input
  const machine = use(OnMachine)
  const picker = useRef<HTMLInputElement>(null)
  const empty = useDraft(draftKey, isEmpty)
  const dragging = useFileDrop(attach)

  function attach(files: File[]) {
    focusBox(draftKey)
    void attempt(draftKey, async () => {
      const added = await attachmentsFrom(files, draftOf(draftKey).attachments, (file) => pathOn(machine, file))
      checkSendable(added, agentName(agent), offer?.abilities.images)
      editDraft(draftKey, { attachments: distinct([...draftOf(draftKey).attachments, ...added]) })
    })
  }

  function paste(event: ClipboardEvent) {
    const files = [...event.clipboardData.files]
    // Office programs put a picture of the copied text beside the text.
    const isText = event.clipboardData.types.includes('text/plain') && !files.some(window.rejoin.pathOf)
    if (files.length === 0 || isText) return
    event.preventDefault()
    attach(files)
  }

  function send(how: { steer: boolean }) {
    focusBox(draftKey)
    try {
      checkSendable(draftOf(draftKey).attachments, agentName(agent), offer?.abilities.images)
      onSend(how)
    } catch (error) {
      editDraft(draftKey, { problem: toProblem(error) })
    }
  }

  return (
    <div
      onPaste={paste}
      className={clsx(
        'relative shrink-0 rounded-xl border bg-raised shadow-card',
        dragging ? 'border-dashed border-accent' : 'border-line-strong has-[textarea:focus]:border-accent/60',
      )}
    >
      <CommentList draftKey={draftKey} />
      <AttachmentList draftKey={draftKey} />
      <MessageInput
        {...input}
        placeholder={dragging ? t('composer.attach.drop') : input.placeholder}
        commands={offer?.commands}
        onSend={send}
      />
      <div className="flex items-end gap-1 p-1.5">
        <IconButton icon={Paperclip} label={t('composer.attach.pick')} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            attach([...(target.files ?? [])])
            target.value = ''
          }}
        />
        <div className="flex min-w-0 flex-1 flex-wrap items-center low:flex-nowrap low:overflow-x-auto low:[&>select]:shrink-0">
          {options}
        </div>
        {actions}
        <IconButton
          variant="primary"
          icon={ArrowUp}
          label={t('composer.send')}
          keys="Enter"
          disabled={empty}
          onClick={() => send({ steer: false })}
        />
      </div>
    </div>
  )
}
