import { clsx } from 'clsx'
import { memo, useMemo, useRef } from 'react'
import { type DiffLine, lineDiff } from '../../shared/diff-lines'
import type { FileDiff } from '../../shared/items'
import { Clipped } from './clipped'
import { languageOf, useHighlight } from './highlight/use-highlight'
import { countMatches, type Field, useSought } from './sought'
import { textOfLines, unfoldedLines } from './unfolded-diff'

const signs: Record<DiffLine['kind'], string> = { added: '+', removed: '-', same: ' ', gap: '⋯' }
const tints: Record<string, string> = { '+': 'bg-ok/10 before:text-ok', '-': 'bg-failed/9 before:text-failed' }

/** One edit as a highlighted diff, without a frame. The texts may be fragments, so there are no line numbers. */
export const DiffView = memo(function DiffView({ diff, field }: { diff: FileDiff; field?: Field }) {
  const pattern = useSought(field)?.pattern
  const lines = useMemo(() => linesShowing(diff, pattern), [diff, pattern])
  const text = useMemo(() => textOfLines(lines), [lines])
  const whole = () => lines.map((line) => signs[line.kind] + line.text).join('\n')
  return (
    <Clipped text={text} field={field} whole={whole} lines={200} characters={30_000}>
      {(shown, start) => {
        const first = text.slice(0, start).split('\n').length - 1
        const kept = shown
          .split('\n')
          .map((part, index) => ({ kind: lines[first + index]?.kind ?? 'same', text: part }))
        return <Lines lines={kept} language={languageOf(diff.path)} />
      }}
    </Clipped>
  )
})

/** Unchanged lines are folded away, unless one of them holds a match. */
function linesShowing(diff: FileDiff, pattern: RegExp | undefined): DiffLine[] {
  const { lines } = lineDiff(diff)
  if (!pattern) return lines
  const all = unfoldedLines(diff)
  return countMatches(textOfLines(all), pattern) === countMatches(textOfLines(lines), pattern) ? lines : all
}

function Lines({ lines, language }: { lines: DiffLine[]; language?: string }) {
  const element = useRef<HTMLDivElement>(null)
  const draw = useHighlight(element, textOfLines(lines), language)
  return (
    <div ref={element} className="py-1.5 font-mono text-code">
      {lines.map(({ kind, text }, index) => (
        <div
          key={index}
          data-sign={signs[kind]}
          className={clsx(
            'relative min-h-lh pr-3 pl-7 wrap-anywhere whitespace-pre-wrap before:absolute before:left-3 before:content-[attr(data-sign)]',
            tints[signs[kind]] ?? 'before:text-faint',
          )}
        >
          {draw(text, index)}
        </div>
      ))}
    </div>
  )
}

export function DiffCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 space-x-1.5 font-mono text-xs">
      {added > 0 && <span className="text-ok">+{added}</span>}
      {removed > 0 && <span className="text-failed">−{removed}</span>}
    </span>
  )
}
