import { FileText, X } from 'lucide-react'
import { memo } from 'react'
import type { ImageBlock, PromptBlock } from '../../shared/items'
import { mentionedSession } from '../../shared/session-mention'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { AgentMark } from '../ui/agent-mark'
import { attempt, editDraft, useDraft } from './drafts'
import { focusBox } from './focus'

export const AttachmentList = memo(function AttachmentList({ draftKey }: { draftKey: string }) {
  const attachments = useDraft(draftKey, (draft) => draft.attachments)
  if (attachments.length === 0) return null
  const remove = (block: PromptBlock) => {
    editDraft(draftKey, { attachments: attachments.filter((other) => other !== block), problem: undefined })
    focusBox(draftKey)
  }
  return (
    <ul aria-label={t('composer.attach.list')} className="flex max-h-24 flex-wrap gap-1.5 overflow-y-auto px-3 pt-2.5">
      {attachments.map((block, index) => (
        <li key={index} className="flex h-7 max-w-64 items-center gap-1.5 rounded-md border bg-sunken pl-1 text-sm">
          <Attached draftKey={draftKey} block={block} />
          <button
            type="button"
            aria-label={t('composer.attach.remove', { name: nameOf(block) })}
            className="grid size-6 shrink-0 place-items-center rounded-md text-faint hover:text-ink"
            onClick={() => remove(block)}
          >
            <X aria-hidden size={13} />
          </button>
        </li>
      ))}
    </ul>
  )
})

function Attached({ draftKey, block }: { draftKey: string; block: PromptBlock }) {
  const name = nameOf(block)
  const session = mentionedSession(block)
  if (session) {
    const showBrief = async () => openDialog({ kind: 'text', text: await call('handoff.brief', session) })
    return (
      <button
        type="button"
        title={t('handoff.showBrief', { name })}
        className="ml-0.5 flex min-w-0 cursor-pointer items-center gap-1.5 underline-offset-2 hover:underline"
        onClick={() => void attempt(draftKey, showBrief)}
      >
        <AgentMark agent={session.agent} />
        <span className="truncate">{name}</span>
      </button>
    )
  }
  return (
    <>
      {block.type === 'image' ? (
        <Thumbnail image={block} />
      ) : (
        <FileText aria-hidden size={14} className="ml-0.5 shrink-0 text-faint" />
      )}
      <span className="truncate" title={name}>
        {name}
      </span>
    </>
  )
}

function Thumbnail({ image }: { image: ImageBlock }) {
  const url = `data:${image.mimeType};base64,${image.data}`
  return (
    <button type="button" className="shrink-0 cursor-zoom-in" onClick={() => openDialog({ kind: 'image', url })}>
      <img src={url} alt={t('composer.attach.view', { name: nameOf(image) })} className="size-5 rounded object-cover" />
    </button>
  )
}

export function nameOf(block: PromptBlock): string {
  return block.type === 'text' ? block.text : (block.name ?? t('common.image'))
}
