import { ChevronDown, ChevronUp, SquareTerminal, X } from 'lucide-react'
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { longestQuery } from '../../shared/search'
import { type SessionRef, sessionKey } from '../../shared/session'
import { useCommand } from '../app/commands'
import { showTab } from '../app/navigation'
import { say, t } from '../app/preferences'
import { clearJump, useJump } from '../session/jump'
import { IconButton } from '../ui/button'
import { isEnter } from '../ui/list-keys'
import { type FindQuery, useFind } from './use-find'

/** Finds within all of one session, loaded or not. It starts from the newest match, or carries on from a search's hit. */
export function FindBar({ session }: { session: SessionRef }) {
  const [open, setOpen] = useState(false)
  const [query, setQuery] = useState<FindQuery>({ text: '', toolOutput: false })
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

  // Find's own jumps name their match, and a search's do not.
  const hit = useJump((jump) =>
    jump.session === sessionKey(session) && jump.target?.nth === undefined ? jump.target : undefined,
  )
  if (hit?.text && hit !== query.from) setQuery({ text: hit.text, toolOutput: hit.toolOutput ?? false, from: hit })

  function change(changes: Partial<FindQuery>) {
    if (hit) clearJump()
    setQuery({ ...query, ...changes, from: undefined })
  }

  function close() {
    setOpen(false)
    clearJump()
    change({})
    const back = opener.current instanceof HTMLElement && opener.current.isConnected ? opener.current : undefined
    if (!document.activeElement?.closest('[role=log]')) back?.focus({ preventScroll: true })
  }

  return open && <Bar session={session} query={query} input={input} onChange={change} onClose={close} />
}

interface BarProps {
  session: SessionRef
  query: FindQuery
  input: RefObject<HTMLInputElement | null>
  onChange: (changes: Partial<FindQuery>) => void
  onClose: () => void
}

function Bar({ session, query, input, onChange, onClose }: BarProps) {
  const { position, count, complete, problem, step } = useFind(session, query)

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { target, key, isComposing, defaultPrevented } = event
    const here = target === document.body || (target instanceof Element && target.closest('[role=search], [role=log]'))
    if (key === 'Escape' && here && !isComposing && !defaultPrevented) onClose()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event)
    document.addEventListener('keydown', listener)
    return () => document.removeEventListener('keydown', listener)
  }, [])

  const counted = count > 0 ? t('search.position', { position, count }) : t('search.noMatch')
  return (
    <div role="search" className="flex shrink-0 items-center gap-0.5 border-b py-1.5 pr-2 pl-4">
      <input
        ref={input}
        aria-label={t('command.find')}
        placeholder={t('command.find')}
        spellCheck={false}
        maxLength={longestQuery}
        value={query.text}
        onChange={(event) => onChange({ text: event.target.value })}
        onKeyDown={(event) => isEnter(event) && step(event.shiftKey ? 1 : -1)}
        className="h-7 min-w-0 flex-1 outline-none"
      />
      <span role="status" aria-busy={!complete} className="truncate px-2 text-xs text-faint tabular-nums">
        {problem ? say(problem) : query.text && (complete ? counted : <Counting />)}
      </span>
      <IconButton
        icon={SquareTerminal}
        label={t('search.toolOutput')}
        aria-pressed={query.toolOutput}
        onClick={() => onChange({ toolOutput: !query.toolOutput })}
      />
      <IconButton
        icon={ChevronUp}
        label={t('search.earlier')}
        keys="Enter"
        disabled={count === 0}
        onClick={() => step(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label={t('search.later')}
        keys="Shift+Enter"
        disabled={count === 0}
        onClick={() => step(1)}
      />
      <IconButton icon={X} label={t('common.close')} keys="Esc" onClick={onClose} />
    </div>
  )
}

/** It shows late, since most counts take only a moment. */
function Counting() {
  return <span className="transition-opacity delay-200 starting:opacity-0">{t('search.counting')}</span>
}
