import { keysLabel } from '../app/commands'

export function Keys({ accelerator }: { accelerator: string }) {
  return (
    <kbd aria-hidden className="shrink-0 rounded border border-current/25 px-1 font-sans text-xs font-normal">
      {keysLabel(accelerator)}
    </kbd>
  )
}
