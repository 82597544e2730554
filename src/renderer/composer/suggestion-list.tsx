import { t } from '../app/preferences'
import { AgentMark } from '../ui/agent-mark'
import type { Suggestion, Suggestions } from './use-suggestions'

interface Props extends Suggestions {
  id: string
  active: number
  onPick: (suggestion: Suggestion) => void
}

const surface =
  'absolute inset-x-0 bottom-full z-10 mb-1.5 rounded-lg border border-line-strong bg-raised p-1 shadow-float'

/** Focus stays in the message box, which names the active entry. */
export function SuggestionList({ id, entries, note, active, onPick }: Props) {
  if (entries.length === 0) {
    return (
      <p role="status" className={`${surface} px-3 py-2 text-soft`}>
        {note}
      </p>
    )
  }
  return (
    <div
      id={id}
      role="listbox"
      aria-label={t('composer.complete.list')}
      tabIndex={0}
      className={`${surface} max-h-[min(18.5rem,35vh)] scroll-py-1 overflow-y-auto`}
    >
      {entries.map((entry, index) => (
        <div
          key={entry.attachment?.uri ?? entry.text}
          id={`${id}-${index}`}
          ref={index === active ? reveal : undefined}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          className="flex items-baseline gap-2 rounded-md px-2 py-1 hover:bg-hover aria-selected:bg-selected"
          onMouseDown={(event) => {
            event.preventDefault()
            onPick(entry)
          }}
        >
          {entry.agent && (
            <span className="self-center">
              <AgentMark agent={entry.agent} />
            </span>
          )}
          <span className="max-w-2/3 shrink-0 truncate font-medium">{entry.label}</span>
          {entry.hint && <span className="max-w-1/4 shrink-0 truncate font-mono text-xs text-soft">{entry.hint}</span>}
          <span className="truncate text-sm text-soft">{entry.description}</span>
        </div>
      ))}
    </div>
  )
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
