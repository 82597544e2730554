/** The draft's comments, above its text. Each can be rewritten where it stands. */
import { MessageSquareText, Quote, X } from 'lucide-react'
import { memo, useRef } from 'react'
import { oneLine } from '../../shared/printable'
import type { Comment } from '../../shared/draft'
import { t } from '../app/preferences'
import { IconButton } from '../ui/button'
import { isEnter } from '../ui/list-keys'
import { placeOf } from './comment-text'
import { editComment, removeComment, useComments } from './comments'
import { focusBox, useBoxFocus } from './focus'

export const CommentList = memo(function CommentList({ draftKey }: { draftKey: string }) {
  const comments = useComments(draftKey)
  if (comments.length === 0) return null
  return (
    <ul aria-label={t('composer.comment.list')} className="max-h-[24vh] divide-y overflow-y-auto border-b">
      {comments.map((comment) => (
        <Line key={comment.id} draftKey={draftKey} comment={comment} />
      ))}
    </ul>
  )
})

const Line = memo(function Line({ draftKey, comment }: { draftKey: string; comment: Comment }) {
  const { id, lines, quote, text } = comment
  const field = useRef<HTMLTextAreaElement>(null)
  useBoxFocus(id, field)
  const place = lines && t(`composer.comment.${lines.side}`, { place: placeOf(lines) })
  const label = place ? t('composer.comment.onLines', { place }) : t('composer.comment.onReply')
  const Icon = lines ? MessageSquareText : Quote
  return (
    <li className="flex items-start gap-2 py-1 pr-1.5 pl-3.5 text-sm">
      <Icon aria-hidden size={13} className="mt-1.75 shrink-0 text-faint" />
      <div className="min-w-0 flex-1 py-1">
        <p className="truncate text-faint" title={quote}>
          {place && <span className="mr-2 font-mono text-xs text-soft">{place}</span>}
          {oneLine(quote)}
        </p>
        <textarea
          ref={field}
          aria-label={label}
          placeholder={t('composer.comment.placeholder')}
          spellCheck={false}
          value={text}
          className="block field-sizing-content w-full resize-none text-base outline-none"
          onChange={({ target }) => editComment(draftKey, id, { text: target.value })}
          onKeyDown={(event) => {
            const leaves = event.key === 'Escape' && !event.nativeEvent.isComposing
            if (!leaves && (!isEnter(event) || event.shiftKey)) return
            event.preventDefault()
            if (leaves && text === '') removeComment(draftKey, id)
            focusBox(draftKey)
          }}
        />
      </div>
      <IconButton
        icon={X}
        label={t('composer.comment.remove')}
        onClick={() => {
          removeComment(draftKey, id)
          focusBox(draftKey)
        }}
      />
    </li>
  )
})
