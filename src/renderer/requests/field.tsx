import { clsx } from 'clsx'
import { useId } from 'react'
import type { FormField } from '../../shared/live'
import { Switch } from '../ui/switch'

/** A number is kept as the text that was typed. */
export type FieldValue = string | boolean | string[]

interface Props<Kind extends FormField = FormField> {
  field: Kind
  /** The label repeats what is said just above it. */
  labelHidden: boolean
  value?: FieldValue
  onChange: (value: FieldValue) => void
}

export function Field({ field, labelHidden, value, onChange }: Props) {
  if (field.type === 'choice' || field.type === 'choices') {
    return <Choices field={field} labelHidden={labelHidden} value={value} onChange={onChange} />
  }
  if (field.type === 'boolean') {
    return (
      <div className="flex items-center gap-2">
        <Switch label={field.label} checked={value === true} onChange={onChange} />
        <Caption field={field} />
      </div>
    )
  }
  const kind =
    field.type === 'number'
      ? { type: 'number', min: field.min, max: field.max, step: field.integer ? 1 : 'any' }
      : { type: field.secret ? 'password' : 'text' }
  return (
    <label className="block space-y-1">
      <Caption field={field} labelHidden={labelHidden} />
      <input
        {...kind}
        required={field.required}
        value={typeof value === 'string' ? value : ''}
        className="field block w-full"
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  )
}

function Choices({ field, labelHidden, value, onChange }: Props<Extract<FormField, { choices: unknown }>>) {
  const name = useId()
  const chosen = [value].flat().filter((entry) => typeof entry === 'string')
  const toggled = (entry: string) =>
    chosen.includes(entry) ? chosen.filter((other) => other !== entry) : [...chosen, entry]
  return (
    <fieldset className="min-w-0">
      <legend>
        <Caption field={field} labelHidden={labelHidden} />
      </legend>
      {field.choices.map((choice) => (
        <label key={choice.value} className="-mx-1.5 flex items-baseline gap-2 rounded-md px-1.5 py-1 hover:bg-hover">
          <input
            type={field.type === 'choice' ? 'radio' : 'checkbox'}
            name={name}
            required={field.required && chosen.length === 0}
            checked={chosen.includes(choice.value)}
            className="shrink-0 translate-y-0.5 accent-accent outline-offset-1"
            onChange={() => onChange(field.type === 'choice' ? choice.value : toggled(choice.value))}
          />
          <span className="min-w-0 wrap-anywhere">
            {choice.name} <span className="ml-1 text-sm text-faint">{choice.description}</span>
          </span>
        </label>
      ))}
    </fieldset>
  )
}

function Caption({ field, labelHidden }: { field: FormField; labelHidden?: boolean }) {
  return (
    <span className="block text-sm wrap-anywhere">
      <span className={clsx('mr-1 font-medium', labelHidden && 'sr-only')}>{field.label}</span>{' '}
      <span className="text-faint">{field.description}</span>
    </span>
  )
}
