import { clsx } from 'clsx'
import { memo, useRef } from 'react'
import { type DiffLine, lineDiff } from '../../shared/diff-lines'
import type { FileDiff } from '../../shared/items'
import { Clipped } from './clipped'
import { useHighlight } from './highlight/use-highlight'

const signs: Record<DiffLine['kind'], string> = { added: '+', removed: '-', same: ' ', gap: '⋯' }
const tints: Record<string, string> = { '+': 'bg-ok/10 before:text-ok', '-': 'bg-failed/9 before:text-failed' }

/** One edit as a highlighted diff, without a frame. The texts may be fragments, so there are no line numbers. */
export const DiffView = memo(function DiffView({ diff }: { diff: FileDiff }) {
  const text = lineDiff(diff)
    .lines.map((line) => signs[line.kind] + line.text)
    .join('\n')
  return (
    <Clipped text={text} lines={200} characters={30_000}>
      {(shown) => <Lines lines={shown.split('\n')} language={/[^./\\]+$/.exec(diff.path)?.[0]} />}
    </Clipped>
  )
})

function Lines({ lines, language }: { lines: string[]; language?: string }) {
  const element = useRef<HTMLDivElement>(null)
  const draw = useHighlight(element, lines.map((line) => line.slice(1)).join('\n'), language)
  return (
    <div ref={element} className="py-1.5 font-mono text-code">
      {lines.map((line, index) => (
        <div
          key={index}
          data-sign={line[0]}
          className={clsx(
            'relative min-h-lh pr-3 pl-7 wrap-anywhere whitespace-pre-wrap before:absolute before:left-3 before:content-[attr(data-sign)]',
            tints[line.charAt(0)] ?? 'before:text-faint',
          )}
        >
          {draw(line.slice(1), index)}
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
