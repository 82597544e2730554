interface Props {
  checked: boolean
  onChange: (checked: boolean) => void
  /** Leave it out inside a `<label>`. */
  label?: string
  disabled?: boolean
}

export function Switch({ checked, onChange, label, disabled }: Props) {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      aria-checked={checked}
      checked={checked}
      disabled={disabled}
      onChange={(event) => onChange(event.target.checked)}
      className="h-4 w-7 shrink-0 appearance-none rounded-full bg-faint/60 p-0.5 outline-offset-2 before:block before:size-3 before:rounded-full before:bg-raised before:transition-transform checked:bg-accent checked:before:translate-x-3 disabled:opacity-45"
    />
  )
}
