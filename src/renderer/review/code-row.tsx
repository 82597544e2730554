import { clsx } from 'clsx'
import { memo, useMemo } from 'react'
import { modes } from '../../shared/git'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { longestLine, piecesOf } from './line-text'
import type { Layout } from './options'
import type { Line, Row, Side } from './rows'
import { useTokens } from './use-tokens'

const looks = {
  same: { sign: ' ', code: '', gutter: '', word: '' },
  added: { sign: '+', code: 'bg-ok/8 before:text-ok', gutter: 'bg-ok/12', word: 'bg-ok/14' },
  removed: { sign: '-', code: 'bg-failed/7 before:text-failed', gutter: 'bg-failed/11', word: 'bg-failed/13' },
}

const plusOnHover =
  "after:absolute after:top-0.5 after:-right-4 after:z-1 after:hidden after:size-[15px] after:rounded after:bg-accent after:text-center after:text-sm after:leading-[15px] after:text-on-accent after:content-['+'_/_''] group-hover/line:after:block"

interface Props {
  row: Row & { type: 'lines' }
  layout: Layout
  /** The side that is selected. */
  selected?: Side
}

export const CodeRow = memo(function CodeRow({ row, layout, selected }: Props) {
  const cell = (side: Side, numbers: (line: Line) => (number | undefined)[]) => {
    const line = row[side]
    if (!line) return <div className="bg-sunken" />
    return <Cell row={row} line={line} side={side} numbers={numbers(line)} selected={selected === side} />
  }
  if (layout === 'unified') return cell('new', (line) => [line.oldNumber, line.newNumber])
  return (
    <div className="grid grid-cols-2 divide-x">
      {cell('old', (line) => [line.oldNumber])}
      {cell('new', (line) => [line.newNumber])}
    </div>
  )
})

interface CellProps {
  row: Row
  line: Line
  side: Side
  numbers: (number | undefined)[]
  selected: boolean
}

/** Signs and numbers are drawn by the style sheet, so that copied text is code alone. */
function Cell({ row: { file }, line, side, numbers, selected }: CellProps) {
  const tokens = useTokens(line, file.path)
  const pieces = useMemo(() => piecesOf(line, line.partner, tokens), [line, tokens])
  const look = looks[line.kind]
  const isLink = (line.kind === 'removed' ? file.before : file.after)?.mode === modes.link
  return (
    <div
      data-side={side}
      data-selected={selected || undefined}
      className={clsx(
        'group/line flex min-w-0 font-mono text-code',
        side === 'old' ? 'group-data-[copying=new]/diff:select-none' : 'group-data-[copying=old]/diff:select-none',
        selected && 'bg-accent/10',
      )}
    >
      <div
        data-gutter
        title={t('review.comment.hint')}
        className={clsx(
          'relative flex w-(--gutter) shrink-0 cursor-pointer text-right text-xs leading-[19px] text-faint select-none',
          plusOnHover,
          selected ? 'bg-accent/12 text-ink shadow-[inset_2px_0_var(--color-accent)]' : look.gutter,
        )}
      >
        {numbers.map((number, index) => (
          <span key={index} data-number={number} className="flex-1 pr-2 before:content-[attr(data-number)]" />
        ))}
      </div>
      <div
        data-sign={look.sign}
        className={clsx(
          'relative min-h-lh min-w-0 flex-1 pr-3 pl-5 wrap-anywhere whitespace-pre-wrap [tab-size:4] before:absolute before:left-1.5 before:content-[attr(data-sign)]',
          look.code,
        )}
      >
        {pieces.map(({ text, color, changed }, index) => (
          <span
            key={index}
            data-changed={changed || undefined}
            className={changed ? `py-px ${look.word}` : undefined}
            style={{ color }}
          >
            {text}
          </span>
        ))}
        {line.text.length > longestLine && (
          <button
            type="button"
            className="ml-2 font-sans text-accent hover:underline"
            onClick={() => openDialog({ kind: 'text', text: line.text })}
          >
            {t('common.showAll', { size: line.text.length })}
          </button>
        )}
        {line.noNewline && !isLink && (
          <span className="ml-2 font-sans text-xs whitespace-nowrap text-faint italic select-none">
            {t('review.noNewline')}
          </span>
        )}
      </div>
    </div>
  )
}
