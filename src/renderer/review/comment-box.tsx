import { MessageSquare, Pencil, Trash2 } from 'lucide-react'
import { type FocusEvent, type KeyboardEvent, useEffect, useRef } from 'react'
import type { Comment } from '../../shared/draft'
import { t } from '../app/preferences'
import { editComment, removeComment } from '../composer/comments'
import { Button, IconButton } from '../ui/button'
import { caretToEnd } from '../ui/caret'
import { isEnter } from '../ui/list-keys'

interface Props {
  /** The key of the draft that holds it. */
  draft: string
  comment: Comment
  writing: boolean
  onEdit: () => void
  /** `back` is whether the focus should return to the diff. */
  onDone: (back: boolean) => void
}

/** A comment under its lines. Every key goes to the draft at once, so there is nothing to lose by leaving it. */
export function CommentBox({ draft, comment: { id, lines, text }, writing, onEdit, onDone }: Props) {
  const field = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    field.current?.focus({ preventScroll: true })
    caretToEnd(field.current)
  }, [writing])
  if (!lines) return null
  const values = { count: lines.to - lines.from + 1, from: String(lines.from), to: String(lines.to) }
  const label = t(`review.comment.${lines.side}`, values)

  function onKeyDown(event: KeyboardEvent): void {
    const closes = event.key === 'Escape' && !event.nativeEvent.isComposing
    if (!closes && (!isEnter(event) || event.shiftKey)) return
    event.preventDefault()
    onDone(true)
  }
  function onBlur({ currentTarget, relatedTarget }: FocusEvent): void {
    if (relatedTarget && !currentTarget.closest('[role=group]')?.contains(relatedTarget)) onDone(false)
  }
  function remove(): void {
    removeComment(draft, id)
    onDone(true)
  }
  return (
    <div className="border-y bg-sunken py-2 pr-3 pl-(--gutter)">
      <div
        role="group"
        aria-label={label}
        className="max-w-2xl rounded-lg border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-accent"
      >
        <div className="flex items-center gap-1.5 pt-1 pr-1 pl-3 text-xs text-faint">
          <MessageSquare aria-hidden size={12} className="shrink-0" />
          <span className="flex-1 truncate">
            {label} · {t('review.comment.inDraft')}
          </span>
          {!writing && <IconButton icon={Pencil} label={t('review.comment.edit')} onClick={onEdit} />}
          <IconButton icon={Trash2} label={t('review.comment.remove')} onClick={remove} />
        </div>
        {writing ? (
          <div className="flex items-end gap-2 pr-1.5 pb-1.5 pl-3">
            <textarea
              ref={field}
              aria-label={label}
              placeholder={t('review.comment.placeholder')}
              value={text}
              onChange={(event) => editComment(draft, id, { text: event.target.value })}
              onKeyDown={onKeyDown}
              onBlur={onBlur}
              className="field-sizing-content max-h-60 min-h-11 min-w-0 flex-1 resize-none outline-none"
            />
            <Button onClick={() => onDone(true)}>{t('common.done')}</Button>
          </div>
        ) : (
          <p className="px-3 pb-2 wrap-anywhere whitespace-pre-wrap">{text}</p>
        )}
      </div>
    </div>
  )
}
