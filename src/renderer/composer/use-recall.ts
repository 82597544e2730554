/** Up and Down walk through the session's earlier prompts. They never replace anything that the user typed. */
import { type KeyboardEvent, useRef } from 'react'
import { rowsOf } from '../../shared/fold'
import { textOf } from '../../shared/items'
import { loadOlder, useView } from '../session/view'
import { draftOf, editDraft } from './drafts'

export function useRecall(draftKey: string): (event: KeyboardEvent<HTMLTextAreaElement>) => void {
  /** Counts back from the newest prompt. */
  const recalled = useRef({ index: -1, text: '' })

  async function go(index: number) {
    const { text: shown } = draftOf(draftKey)
    for (let tried; index >= prompts().length && useView.getState().before !== tried;) {
      tried = useView.getState().before
      await loadOlder()
    }
    const text = index < 0 ? '' : prompts()[index]
    if (text === undefined || draftOf(draftKey).text !== shown) return
    recalled.current = { index, text }
    editDraft(draftKey, { text })
  }

  return (event) => {
    const { value, selectionStart, selectionEnd } = event.currentTarget
    if (value === '') recalled.current = { index: -1, text: '' }
    const { index, text } = recalled.current
    // Once the caret has been moved into a recalled prompt, the arrows move it further.
    if (value !== text || selectionStart !== selectionEnd || (selectionEnd > 0 && selectionEnd < value.length)) return
    if (event.key !== 'ArrowUp' && (event.key !== 'ArrowDown' || index < 0)) return
    event.preventDefault()
    void go(event.key === 'ArrowUp' ? index + 1 : index - 1)
  }
}

/** Newest first, each once. A text field turns CRLF into LF, and the comparison above has to hold. */
function prompts(): string[] {
  const texts = rowsOf(useView.getState().transcript).flatMap((row) =>
    row.type === 'user' && row.parent === undefined ? [textOf(row.blocks).replaceAll(/\r\n?/g, '\n')] : [],
  )
  return [...new Set(texts.reverse())].filter(Boolean)
}
