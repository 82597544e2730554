/** Comments on lines of a diff or on a reply. They are part of a session's draft, and go with its next message. */
import { useEffect, useMemo } from 'react'
import type { Comment } from '../../shared/draft'
import { draftOf, editDraft, loadDraft, useDraft } from './drafts'

/** The agent has the file and the reply. A quote only has to say which part is meant. */
const longestQuote = { lines: 40, characters: 4000 }

/** Gives its id. */
export function addComment(key: string, { quote, ...rest }: Omit<Comment, 'id'>): string {
  const comment = { id: crypto.randomUUID(), ...rest, quote: shortened(quote) }
  editDraft(key, { comments: [...draftOf(key).comments, comment] })
  return comment.id
}

export function editComment(key: string, id: string, change: Partial<Pick<Comment, 'text' | 'lines'>>): void {
  editDraft(key, {
    comments: draftOf(key).comments.map((other) => (other.id === id ? { ...other, ...change } : other)),
  })
}

export function removeComment(key: string, id: string): void {
  editDraft(key, { comments: draftOf(key).comments.filter((other) => other.id !== id) })
}

/** Those on one file, or else all, in the order in which they were added. Typing in the message box renders nothing. */
export function useComments(key: string, path?: string): Comment[] {
  const comments = useDraft(key, (draft) => draft.comments)
  useEffect(() => void loadDraft(key), [key])
  return useMemo(() => comments.filter(({ lines }) => path === undefined || lines?.path === path), [comments, path])
}

function shortened(quote: string): string {
  const whole = quote.replaceAll(/\r\n?|[\u2028\u2029]/g, '\n').trimEnd()
  const start = whole.slice(0, longestQuote.characters).split('\n', longestQuote.lines).join('\n')
  return start === whole ? whole : `${start.replace(/\p{Surrogate}$/u, '')}\n…`
}
