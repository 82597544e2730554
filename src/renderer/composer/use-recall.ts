/** Up and Down walk through the session's earlier prompts. They never replace anything that the user put in the box. */
import { type KeyboardEvent, useRef } from 'react'
import { rowsOf } from '../../shared/fold'
import { type PromptBlock, textOf, withImageData } from '../../shared/items'
import type { SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { loadOlder, useView } from '../session/view'
import { attempt, draftOf, editDraft } from './drafts'
import { emptyMessage, type Message, messageOf } from './message'

export function useRecall(draftKey: string, ref: SessionRef): (event: KeyboardEvent<HTMLTextAreaElement>) => void {
  /** Counts back from the newest prompt. */
  const recalled = useRef({ index: -1, ...emptyMessage })

  async function go(index: number) {
    const shown = draftOf(draftKey)
    for (let tried; index >= prompts().length && useView.getState().before !== tried;) {
      tried = useView.getState().before
      await loadOlder()
    }
    const prompt = index < 0 ? [] : prompts()[index]
    if (!prompt) return
    const blocks = await withImageData(prompt, (locator) => call('session.image', { ...ref, locator }))
    if (!isSame(draftOf(draftKey), shown)) return
    const logged = messageOf(blocks)
    // A text field turns CRLF into LF, and the comparison below has to hold.
    const message = { ...logged, text: logged.text.replaceAll(/\r\n?/g, '\n') }
    recalled.current = { index, ...message }
    editDraft(draftKey, message)
  }

  return (event) => {
    const { value, selectionStart, selectionEnd } = event.currentTarget
    if (isSame(draftOf(draftKey), emptyMessage)) recalled.current = { index: -1, ...emptyMessage }
    const { index } = recalled.current
    if (!isSame(draftOf(draftKey), recalled.current)) return
    // Once the caret has been moved into a recalled prompt, the arrows move it further.
    if (selectionStart !== selectionEnd || (selectionEnd > 0 && selectionEnd < value.length)) return
    if (event.key !== 'ArrowUp' && (event.key !== 'ArrowDown' || index < 0)) return
    event.preventDefault()
    void attempt(draftKey, () => go(event.key === 'ArrowUp' ? index + 1 : index - 1))
  }
}

function isSame(one: Message, other: Message): boolean {
  const [ours = [], theirs = []] = [one, other].map(({ comments, attachments }) => [...comments, ...attachments])
  return one.text === other.text && ours.length === theirs.length && ours.every((part, index) => part === theirs[index])
}

/** Newest first, each text once. */
function prompts(): PromptBlock[][] {
  const all = rowsOf(useView.getState().transcript).flatMap((row) =>
    row.type === 'user' && row.parent === undefined ? [row.blocks] : [],
  )
  const byText = Map.groupBy(all.reverse(), (blocks) => textOf(blocks) || blocks)
  return [...byText.values()].flatMap((alike) => alike.slice(0, 1))
}
