import { ChevronDown, ChevronUp, SquareTerminal, X } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { refOf, type SessionRef } from '../../shared/session'
import { useCommand } from '../app/commands'
import { showTab } from '../app/navigation'
import { say, t } from '../app/preferences'
import { clearJump, jumpTo } from '../session/jump'
import { IconButton } from '../ui/button'
import { isEnter } from '../ui/list-keys'
import { useSearch } from './use-search'

/** Finds within all of one session, loaded or not, starting from its newest match. */
export function FindBar({ session }: { session: SessionRef }) {
  const [open, setOpen] = useState(false)
  const [text, setText] = useState('')
  const [toolOutput, setToolOutput] = useState(false)
  const input = useRef<HTMLInputElement>(null)
  const opener = useRef<Element>(null)
  useCommand('find', () => {
    if (!open) opener.current = document.activeElement
    flushSync(() => {
      showTab('transcript')
      setOpen(true)
    })
    input.current?.select()
  })

  const search = useSearch({ text: open ? text : '', toolOutput, session: refOf(session) })
  const matches = search.results.flatMap((result) => result.matches).filter((match) => match.rowId)
  const [stepped, setStepped] = useState({ from: search.results, by: 0 })
  const back = stepped.from === search.results ? stepped.by : 0
  const current = matches.at(-1 - back)
  const step = (by: number) =>
    setStepped({ from: search.results, by: (back + by + matches.length) % Math.max(1, matches.length) })

  const follow = useEffectEvent(() => {
    if (current?.rowId) jumpTo(session, { rowId: current.rowId, under: current.under, text: search.text })
    else if (open) clearJump()
  })
  useEffect(() => follow(), [current, stepped])

  function close() {
    setOpen(false)
    clearJump()
    if (opener.current instanceof HTMLElement) opener.current.focus()
  }

  if (!open) return null
  const count = current
    ? t('search.position', { position: matches.length - back, count: matches.length })
    : text && search.done && t('search.noMatch')
  return (
    <div role="search" className="flex shrink-0 items-center gap-0.5 border-b py-1.5 pr-2 pl-4">
      <input
        ref={input}
        aria-label={t('command.find')}
        placeholder={t('command.find')}
        spellCheck={false}
        maxLength={1000}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (isEnter(event)) step(event.shiftKey ? -1 : 1)
          if (event.key === 'Escape' && !event.nativeEvent.isComposing) close()
        }}
        className="h-7 min-w-0 flex-1 outline-none"
      />
      <span role="status" className="truncate px-2 text-xs text-faint tabular-nums">
        {search.problem ? say(search.problem) : count}
      </span>
      <IconButton
        icon={SquareTerminal}
        label={t('search.toolOutput')}
        aria-pressed={toolOutput}
        onClick={() => setToolOutput(!toolOutput)}
      />
      <IconButton
        icon={ChevronUp}
        label={t('search.earlier')}
        keys="Enter"
        disabled={!current}
        onClick={() => step(1)}
      />
      <IconButton
        icon={ChevronDown}
        label={t('search.later')}
        keys="Shift+Enter"
        disabled={!current}
        onClick={() => step(-1)}
      />
      <IconButton icon={X} label={t('common.close')} keys="Esc" onClick={close} />
    </div>
  )
}
