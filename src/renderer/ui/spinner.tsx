import { LoaderCircle } from 'lucide-react'

export function Spinner({ size = 14 }: { size?: number }) {
  // A wrapper turns on the compositor, where a turning SVG would be painted every frame.
  return (
    <span aria-hidden className="inline-flex shrink-0 animate-spin text-accent">
      <LoaderCircle size={size} />
    </span>
  )
}
