import { LoaderCircle } from 'lucide-react'

export function Spinner({ size = 14 }: { size?: number }) {
  // A wrapper turns on the compositor, where an SVG would be painted again. In steps, most frames need no drawing.
  return (
    <span aria-hidden className="inline-flex shrink-0 animate-[spin_1s_steps(16)_infinite] text-accent">
      <LoaderCircle size={size} />
    </span>
  )
}
