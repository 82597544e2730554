import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  icon: LucideIcon
  title: string
  text?: string
  /** The next steps. */
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, text, children }: Props) {
  return (
    <div className="m-auto flex max-h-full min-h-0 max-w-sm flex-col items-center gap-1 overflow-y-auto p-6 text-center low:py-2">
      <Icon aria-hidden size={26} strokeWidth={1.5} className="mb-2 shrink-0 text-faint low:hidden" />
      <p className="text-lg font-medium">{title}</p>
      {text && <p className="text-soft">{text}</p>}
      {children && <div className="mt-3 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  )
}
