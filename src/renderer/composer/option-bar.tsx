/** Whatever options the agent advertises. A control shows the agent's value, and changes only once the agent agrees. */
import type { SessionOption } from '../../shared/channel'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { Select } from '../ui/select'

export type OptionValue = SessionOption['value']

interface Props {
  options: readonly SessionOption[]
  onChange: (id: string, value: OptionValue) => void
}

/** ACP's own categories come first, so that the same thing is in the same place for every agent. */
const categories = ['mode', 'model', 'thought_level']

function rank({ category = '', type }: SessionOption): number {
  return categories.includes(category) ? categories.indexOf(category) : categories.length + Number(type === 'boolean')
}

export function OptionBar({ options, onChange }: Props) {
  return options
    .toSorted((a, b) => rank(a) - rank(b))
    .map((option) =>
      option.type === 'select' ? (
        <Select
          key={option.id}
          quiet
          label={option.name || t('composer.mode')}
          value={option.value}
          choices={option.choices}
          className="max-w-48"
          onChange={(value) => onChange(option.id, value)}
        />
      ) : (
        <Button
          key={option.id}
          variant="ghost"
          aria-pressed={option.value}
          title={option.description}
          className="px-2! font-normal"
          onClick={() => onChange(option.id, !option.value)}
        >
          <span aria-hidden className={`size-1.5 rounded-full ${option.value ? 'bg-accent' : 'border border-faint'}`} />
          {option.name}
        </Button>
      ),
    )
}
