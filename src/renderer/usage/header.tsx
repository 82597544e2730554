import { RotateCw, X } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { t } from '../app/preferences'
import { MachineSelect } from '../machines/machine-select'
import { OpenRailButton } from '../rail/open-button'
import { AgentSelect } from '../ui/agent-select'
import { IconButton } from '../ui/button'
import { Select } from '../ui/select'
import { type Choice, choose, periods, unfiltered, useChoice } from './choice'
import { daysText, nameOf } from './wording'

export function Header({ reload }: { reload: () => void }) {
  const { machine, period, agent = '', model, project, picked } = useChoice()
  const heading = useRef<HTMLHeadingElement>(null)
  // Tab then goes on from here, and not from the rail.
  useEffect(() => heading.current?.focus(), [])
  const chips: [keyof Choice, string | undefined][] = [
    ['project', project === undefined ? undefined : nameOf('project', project)],
    ['model', model === undefined ? undefined : nameOf('model', model)],
    ['picked', picked && daysText(picked)],
  ]
  return (
    <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2">
      <OpenRailButton />
      <h1 ref={heading} tabIndex={-1} className="shrink-0 px-2.5 font-medium outline-none">
        {t('usage.title')}
      </h1>
      <div className="flex min-w-0 flex-1 gap-1.5">
        {chips.map(
          ([key, name]) =>
            name && (
              <button
                key={key}
                type="button"
                aria-label={t('usage.clear', { name })}
                onClick={() => {
                  choose({ [key]: undefined })
                  heading.current?.focus()
                }}
                className="flex h-6 max-w-56 min-w-0 items-center gap-1 rounded-md border border-line-strong bg-raised pr-1 pl-2 text-sm hover:bg-sunken"
              >
                <span className="truncate">{name}</span>
                <X aria-hidden size={13} className="shrink-0 text-faint" />
              </button>
            ),
        )}
      </div>
      <MachineSelect quiet value={machine} onChange={(chosen) => choose({ ...unfiltered, machine: chosen })} />
      <AgentSelect quiet value={agent} onChange={(value) => choose({ agent: value || undefined })} />
      <Select
        quiet
        label={t('usage.period.label')}
        value={String(period ?? '')}
        choices={[
          ...periods.map((count) => ({ value: String(count), name: t('usage.period.days', { count }) })),
          { value: '', name: t('usage.period.all') },
        ]}
        onChange={(value) => choose({ period: Number(value) || undefined, picked: undefined })}
      />
      <IconButton icon={RotateCw} label={t('usage.refresh')} onClick={reload} />
    </header>
  )
}
