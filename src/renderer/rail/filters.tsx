import { ListFilter } from 'lucide-react'
import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { standings } from '../../shared/presence'
import { useCommand } from '../app/commands'
import { useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { AgentSelect } from '../ui/agent-select'
import { IconButton } from '../ui/button'
import { isEnter } from '../ui/list-keys'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { setFilter, useRail } from './use-entries'

const states = ['', ...standings, 'idle'] as const

function nameOf(state: (typeof states)[number]): string {
  return t(state === '' ? 'rail.filter.any' : state === 'idle' ? 'rail.filter.idle' : `presence.standing.${state}`)
}

/** `onLeave` takes the keyboard on to the first match. */
export function Filters({ onLeave }: { onLeave: () => void }) {
  const filter = useRail((rail) => rail.filter)
  const [asked, setAsked] = useState(false)
  const narrowed = Boolean(filter.agent || filter.state) || filter.archived || filter.hidden
  const input = useRef<HTMLInputElement>(null)
  useCommand('filterSessions', () => {
    flushSync(() => useNavigation.setState({ railOpen: true }))
    input.current?.select()
  })
  return (
    <div className="pr-2.5 pb-1 pl-2">
      <div className="flex gap-1">
        <input
          ref={input}
          type="search"
          aria-label={t('command.filterSessions')}
          placeholder={t('command.filterSessions')}
          spellCheck={false}
          value={filter.text}
          onChange={(event) => setFilter({ text: event.target.value })}
          onKeyDown={(event) => {
            const down = event.key === 'ArrowDown' && !event.altKey && !event.nativeEvent.isComposing
            if (!down && !isEnter(event)) return
            event.preventDefault()
            onLeave()
          }}
          className="h-7 min-w-0 flex-1 rounded-md bg-hover px-2"
        />
        <IconButton
          icon={ListFilter}
          label={t('rail.moreFilters')}
          aria-pressed={narrowed}
          aria-expanded={asked}
          onClick={() => setAsked(!asked)}
        />
      </div>
      {asked && (
        <div className="mt-1.5 flex flex-col gap-2 border-b px-2 pt-1 pb-3 text-sm">
          <AgentSelect value={filter.agent} onChange={(agent) => setFilter({ agent })} />
          <Select
            label={t('rail.filter.label')}
            value={filter.state}
            choices={states.map((value) => ({ value, name: nameOf(value) }))}
            onChange={(value) => setFilter({ state: states.find((state) => state === value) })}
          />
          {(['archived', 'hidden'] as const).map((kind) => (
            <label key={kind} className="flex items-center justify-between text-soft">
              {t(`rail.show.${kind}`)}
              <Switch checked={filter[kind]} onChange={(checked) => setFilter({ [kind]: checked })} />
            </label>
          ))}
        </div>
      )}
    </div>
  )
}
