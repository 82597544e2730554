/** Context size per model call. Where there are more calls than bars, a bar stands for the largest of its calls. */
import { type KeyboardEvent, memo, type MouseEvent, useMemo, useState } from 'react'
import { cacheHit, type CompactionFacts, type ModelCall, promptSize } from '../../shared/inspector/facts'
import { percent } from '../../shared/inspector/wording'
import { t } from '../app/preferences'
import { compactNumber } from '../ui/format'
import { isEnter } from '../ui/list-keys'

const mostBars = 180
/** Keeps the bars of a short session slim. */
const fewestSlots = 24
const keySteps: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 25,
  PageDown: -25,
  Home: -Infinity,
  End: Infinity,
}

interface Props {
  /** At least one. */
  calls: ModelCall[]
  compactions: CompactionFacts[]
  onPick: (call: ModelCall) => void
}

export function Chart({ calls, compactions, onPick }: Props) {
  const layout = useMemo(() => layOut(calls), [calls])
  const { bars, slots, perBar, peak } = layout
  const [pointed, setPointed] = useState<number>()
  const index = Math.min(pointed ?? Infinity, calls.length - 1)
  const call = calls[index]
  if (!call) return null
  const description = t('inspector.chart.call', {
    number: index + 1,
    turn: call.turn,
    tokens: promptSize(call),
    percent: percent(cacheHit(call)),
  })
  const barAt = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect()
    return bars[Math.min(bars.length - 1, Math.floor(((clientX - left) / width) * slots))]
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const step = keySteps[event.key]
    if (isEnter(event)) onPick(call)
    if (!step || event.altKey) return
    event.preventDefault()
    setPointed(Math.max(0, Math.min(calls.length - 1, index + step)))
  }
  return (
    <div className="flex flex-col gap-2 px-4 py-3">
      <div className="flex gap-2">
        <div
          aria-hidden
          className="-my-2 flex flex-col justify-between pt-2 text-right text-xs text-faint tabular-nums"
        >
          <span>{compactNumber(peak)}</span>
          <span>0</span>
        </div>
        <div
          role="slider"
          tabIndex={0}
          aria-label={t('inspector.chart.title')}
          aria-valuemin={1}
          aria-valuemax={calls.length}
          aria-valuenow={index + 1}
          aria-valuetext={description}
          title={t('inspector.chart.hint')}
          className="relative mt-2 h-32 min-w-0 flex-1 cursor-pointer border-b border-line-strong outline-offset-4"
          onKeyDown={onKeyDown}
          onMouseMove={(event) => setPointed(barAt(event)?.index)}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => onPick(barAt(event)?.call ?? call)}
        >
          {pointed !== undefined && (
            <div
              className="absolute inset-y-0 bg-selected"
              style={{ left: `${(Math.floor(index / perBar) / slots) * 100}%`, width: `${100 / slots}%` }}
            />
          )}
          <Plot layout={layout} compactions={compactions} />
        </div>
      </div>
      <div aria-hidden className="flex flex-wrap items-center gap-x-4 pt-1 text-xs text-faint">
        <span className="mr-auto text-soft tabular-nums">{description}</span>
        <span className="flex gap-4">
          <Key swatch="size-2 rounded-xs bg-accent" label={t('inspector.chart.uncached')} />
          <Key swatch="size-2 rounded-xs bg-accent/35" label={t('inspector.chart.cached')} />
          <Key swatch="h-3 border-l border-dashed border-waiting" label={t('inspector.chart.compaction')} />
        </span>
      </div>
    </div>
  )
}

function layOut(calls: ModelCall[]) {
  const perBar = Math.max(1, Math.ceil(calls.length / mostBars))
  const bars: { index: number; call: ModelCall; size: number }[] = []
  for (const [index, call] of calls.entries()) {
    const [slot, size] = [Math.floor(index / perBar), promptSize(call)]
    if (size > (bars[slot]?.size ?? -1)) bars[slot] = { index, call, size }
  }
  return { bars, perBar, slots: Math.max(fewestSlots, bars.length), peak: Math.max(1, ...bars.map(({ size }) => size)) }
}

const Plot = memo(function Plot({
  layout,
  compactions,
}: {
  layout: ReturnType<typeof layOut>
  compactions: CompactionFacts[]
}) {
  const { bars, slots, perBar, peak } = layout
  const y = (tokens: number) => (100 - (tokens / peak) * 100).toFixed(2)
  const box = (slot: number, from: number, to: number) => `M${slot + 0.12} ${y(from)}V${y(to)}h0.76V${y(from)}z`
  const marked = compactions.filter((compaction) => compaction.number !== undefined && !compaction.inherited)
  const marks = new Set(marked.map(({ afterCalls }) => Math.ceil(afterCalls / perBar)))
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${slots} 100`}
      preserveAspectRatio="none"
      className="relative size-full overflow-visible"
    >
      <path d={`M0 0H${slots}M0 50H${slots}`} vectorEffect="non-scaling-stroke" className="stroke-line" />
      <path d={bars.map(({ call }, slot) => box(slot, 0, call.cacheRead ?? 0)).join('')} className="fill-accent/35" />
      <path
        d={bars.map(({ call, size }, slot) => box(slot, call.cacheRead ?? 0, size)).join('')}
        className="fill-accent"
      />
      <path
        d={[...marks].map((slot) => `M${slot} -4V100`).join('')}
        vectorEffect="non-scaling-stroke"
        strokeDasharray="3 3"
        className="stroke-waiting"
      />
    </svg>
  )
})

function Key({ swatch, label }: { swatch: string; label: string }) {
  return (
    <span className="flex items-center gap-1.5">
      <span className={swatch} />
      {label}
    </span>
  )
}
