import { clsx } from 'clsx'
import type { Choice } from '../../shared/live'

interface Props {
  label: string
  value: string
  choices: readonly Choice[]
  onChange: (value: string) => void
  /** Borderless, for toolbars. */
  quiet?: boolean
  disabled?: boolean
  className?: string
}

export function Select({ label, value, choices, onChange, quiet, disabled, className }: Props) {
  const current = choices.find((choice) => choice.value === value)
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      disabled={disabled}
      onChange={(event) => onChange(event.target.value)}
      className={clsx(
        'min-w-0 items-center gap-1 disabled:opacity-45',
        quiet ? 'h-7 rounded-md px-2 text-sm text-soft hover:bg-hover hover:text-ink' : 'field',
        className,
      )}
    >
      <button type="button" className="min-w-0 flex-1 truncate text-left">
        {current?.name ?? value}
      </button>
      {!current && <option value={value}>{value}</option>}
      {[...Map.groupBy(choices, (choice) => choice.group)].map(([group, members]) =>
        group ? (
          <optgroup key={group} label={group} className="px-1 pt-1 text-xs text-faint">
            {members.map(optionOf)}
          </optgroup>
        ) : (
          members.map(optionOf)
        ),
      )}
    </select>
  )
}

function optionOf({ value, name, description }: Choice) {
  return (
    <option key={value} value={value} aria-label={name} className="text-ink">
      <span>
        {name}
        {description && <span className="block text-xs text-faint">{description}</span>}
      </span>
    </option>
  )
}
