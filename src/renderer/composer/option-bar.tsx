/** Whatever options the agent advertises. A control shows the agent's value, and changes only once the agent agrees. */
import type { Choice, SessionOption } from '../../shared/live'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { Select } from '../ui/select'

type OptionValue = SessionOption['value']

interface Props {
  options: readonly SessionOption[]
  onChange: (id: string, value: OptionValue) => void
}

/** ACP's own categories come first, so that the same thing is in the same place for every agent. */
const categories = ['mode', 'model', 'thought_level']

function nameOf({ name, category }: SessionOption): string {
  return name || t(category === 'model' ? 'chat.model' : 'composer.mode')
}

function rank({ category = '', type }: SessionOption): number {
  return categories.includes(category) ? categories.indexOf(category) : categories.length + Number(type === 'boolean')
}

/** Several options can be at "Default" or "Off" side by side, and the word alone says neither which it is nor what it stands for. */
function spelledOut(choice: Choice, option: SessionOption): Choice {
  if (!/^(default\b|(on|off)$)/i.test(choice.name)) return choice
  const { description = '' } = choice
  const namesModel = option.category === 'model' && description !== '' && description.length <= 24
  return namesModel
    ? { ...choice, name: t('composer.defaultModel', { model: description }), description: undefined }
    : { ...choice, name: t('composer.namedChoice', { option: nameOf(option), choice: choice.name }) }
}

export function OptionBar({ options, onChange }: Props) {
  return options
    .toSorted((a, b) => rank(a) - rank(b))
    .map((option) =>
      option.type === 'select' ? (
        <Select
          key={option.id}
          quiet
          label={nameOf(option)}
          value={option.value}
          choices={option.choices.map((choice) => spelledOut(choice, option))}
          className="max-w-56"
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
