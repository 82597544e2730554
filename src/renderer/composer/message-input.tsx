/** The text field and its keys. It alone renders on a key press. */
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from 'react'
import type { SlashCommand } from '../../shared/live'
import { useCommand } from '../app/commands'
import { t } from '../app/preferences'
import { isEnter, movedIndex } from '../ui/list-keys'
import { retyped, tokenAt } from './completion'
import { draftOf, editDraft, loadDraft, useDraft } from './drafts'
import { useBoxFocus } from './focus'
import { distinct } from './message'
import { SuggestionList } from './suggestion-list'
import { type Suggestion, useSuggestions } from './use-suggestions'

export interface InputProps {
  draftKey: string
  cwd: string
  placeholder: string
  commands?: readonly SlashCommand[]
  /** Present while the session could be connected, which is how its commands become known. */
  onConnect?: () => void
  onSend: (how: { steer: boolean }) => void
  /** Gets the keys that neither send nor complete. */
  onKeyDown?: (event: KeyboardEvent<HTMLTextAreaElement>) => void
}

export function MessageInput({ draftKey, cwd, placeholder, commands, onConnect, onSend, onKeyDown }: InputProps) {
  const box = useRef<HTMLTextAreaElement>(null)
  const listId = useId()
  const text = useDraft(draftKey, (draft) => draft.text)
  // Only typing opens the list: a recalled or restored text that ends in a mention does not.
  const [typed, setTyped] = useState<{ text: string; caret: number }>()
  const [position, setPosition] = useState(0)
  const [awaited, setAwaited] = useState(false)
  const token = typed?.text === text ? tokenAt(text, typed.caret) : undefined
  const suggestions = useSuggestions(draftKey, text, token, cwd, commands, onConnect)
  const entries = suggestions?.entries ?? []
  const active = Math.min(position, entries.length - 1)

  useEffect(() => void loadDraft(draftKey), [draftKey])
  useBoxFocus(draftKey, box)
  useCommand('focusComposer', () => box.current?.focus())

  function pick({ text: word, attachment, action }: Suggestion) {
    if (action || !token) return action?.()
    box.current?.setSelectionRange(token.start, token.end)
    // The only way to edit a text field that keeps its undo history.
    document.execCommand('insertText', false, `${word} `)
    if (attachment) editDraft(draftKey, { attachments: distinct([...draftOf(draftKey).attachments, attachment]) })
  }

  // Enter or Tab that comes before the files do picks the best of them once they are there.
  const pickBest = useEffectEvent(() => entries[0] && pick(entries[0]))
  const arrived = awaited && suggestions !== undefined && !suggestions.stale
  useEffect(() => {
    if (arrived) queueMicrotask(pickBest)
  }, [arrived])

  function completeByKey(event: KeyboardEvent): boolean {
    if (!suggestions || event.shiftKey) return false
    const entry = entries[active]
    const moved = movedIndex(event, active, entries.length)
    // Enter on a command that is already written out sends it.
    const picks = event.key === 'Tab' || (isEnter(event) && (token?.kind === 'file' || entry?.text !== text))
    if (moved !== undefined) setPosition(moved)
    else if (event.key === 'Escape') setTyped(undefined)
    else if (picks && suggestions.stale) setAwaited(true)
    else if (picks && entry) pick(entry)
    else return false
    event.preventDefault()
    return true
  }

  return (
    <>
      {suggestions && <SuggestionList {...suggestions} id={listId} active={active} onPick={pick} />}
      <textarea
        ref={box}
        aria-label={t('composer.message')}
        aria-autocomplete="list"
        aria-controls={entries.length > 0 ? listId : undefined}
        aria-activedescendant={entries.length > 0 ? `${listId}-${active}` : undefined}
        placeholder={placeholder}
        spellCheck={false}
        value={text}
        className="block field-sizing-content max-h-[30vh] min-h-11 w-full resize-none px-3.5 pt-2.5 pb-1 text-prose outline-none low:min-h-0 low:placeholder:truncate"
        onChange={({ target }) => {
          editDraft(draftKey, retyped(draftOf(draftKey), target.value))
          setTyped({ text: target.value, caret: target.selectionEnd })
          setPosition(0)
          setAwaited(false)
        }}
        onSelect={({ currentTarget }) => {
          if (currentTarget.value === typed?.text && currentTarget.selectionEnd !== typed.caret) setTyped(undefined)
        }}
        onBlur={() => setTyped(undefined)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || completeByKey(event)) return
          if (!isEnter(event) || event.shiftKey || event.altKey) return onKeyDown?.(event)
          event.preventDefault()
          if (!event.repeat) onSend({ steer: event.ctrlKey || event.metaKey })
        }}
      />
    </>
  )
}
