import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'
import { keysLabel } from '../app/commands'

const base =
  'inline-flex shrink-0 items-center justify-center rounded-md disabled:pointer-events-none disabled:opacity-45'

const variants = {
  primary: 'bg-accent text-on-accent hover:opacity-90',
  secondary: 'border border-line-strong bg-raised shadow-card hover:bg-sunken',
  ghost: 'text-soft hover:bg-hover hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink',
  danger: 'border border-failed/40 text-failed hover:bg-failed/10',
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof variants
  icon?: LucideIcon
}

export function Button({ variant = 'secondary', icon: Icon, className, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className={clsx(base, 'min-h-7 gap-1.5 px-2.5 text-sm font-medium', variants[variant], className)}
      {...props}
    >
      {Icon && <Icon aria-hidden size={14} />}
      {children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon
  label: string
  /** An accelerator, shown in the tooltip. */
  keys?: string
}

export function IconButton({ variant = 'ghost', icon: Icon, label, keys, className, ...props }: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={keys ? `${label} (${keysLabel(keys)})` : label}
      className={clsx(base, 'size-7', variants[variant], className)}
      {...props}
    >
      <Icon aria-hidden size={15} />
    </button>
  )
}
