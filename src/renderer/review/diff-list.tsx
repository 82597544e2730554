/** Every file's diff in one scrolling list. */
import { clsx } from 'clsx'
import { type CSSProperties, useEffect, useEffectEvent, useId, useMemo, useState } from 'react'
import { sessionKey, type SessionSummary } from '../../shared/session'
import { offerFocus } from '../app/keep-focus'
import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { useActions } from './actions'
import { CodeRow } from './code-row'
import { CommentBox } from './comment-box'
import { FileHeader } from './file-header'
import type { FileRows, Shown } from './file-rows'
import { GapRow, NoteRow } from './gap-row'
import { shownPath } from './paths'
import type { Row } from './rows'
import { useScopes } from './scope'
import { type Selected, withComments } from './selection'
import { useLineComments } from './use-line-comments'
import { heightOf, useRowList } from './use-row-list'
import { useSelecting } from './use-selecting'

interface Props extends Shown {
  session: SessionSummary
  files: FileRows
  rows: Row[]
  /** Told which file is at the top. */
  onFile: (path: string | undefined) => void
}

export function DiffList({ session, comparison, layout, viewed, files, rows: plain, onFile }: Props) {
  const actions = useActions()
  const keysId = useId()
  const draft = sessionKey(session)
  const { comments, placed, writing, write, begin } = useLineComments(draft, comparison, plain)
  const rows = useMemo(() => withComments(plain, placed), [plain, placed])
  const box = useMemo(() => rows.findIndex((row) => row.type === 'comment' && row.id === writing), [rows, writing])
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const { list, stuck, scrollTo, onScroll } = useRowList(rows, scroller, box)
  const { selected, handlers } = useSelecting({
    rows,
    layout,
    firstInSight: () => list.range?.startIndex ?? 0,
    scrollTo,
    comment: (lines) => begin(rows, lines),
    setOpen: actions.setOpen,
    toggleViewed: (file) => actions.setViewed(file, !viewed.has(file.version)),
  })
  const items = list.getVirtualItems()

  const listed = useMemo(() => new Map(comparison.files.map((file) => [file.path, file])), [comparison])
  useEffect(() => {
    const inSight = items.flatMap(({ index }) => (rows[index]?.type === 'file' ? [] : (rows[index]?.file.path ?? [])))
    for (const file of [...new Set(inSight)].flatMap((path) => listed.get(path) ?? []))
      files.load(comparison, file).catch(report)
  }, [items, rows, listed, files, comparison])

  const topmost = rows[stuck]?.file.path
  useEffect(() => onFile(topmost), [onFile, topmost])

  const showBox = useEffectEvent(() => box >= 0 && scrollTo(box, 'auto'))
  useEffect(() => void showBox(), [writing])

  useEffect(() => offerFocus(scroller), [scroller])

  const wanted = useScopes((scopes) => scopes.wanted)
  const goTo = useEffectEvent((path: string) => {
    const index = rows.findIndex(({ file }) => file.path === path)
    if (index >= 0) scrollTo(index, 'start')
    useScopes.setState({ wanted: undefined })
  })
  useEffect(() => {
    if (wanted && scroller) goTo(wanted.path)
  }, [wanted, scroller])

  const gutter = useMemo(() => gutterWidth(plain, layout === 'unified' ? 2 : 1), [plain, layout])

  function draw(row: Row, index: number) {
    const isSelected = selected !== undefined && selected.first <= index && index <= selected.last
    switch (row.type) {
      case 'file':
        return <FileHeader file={row.file} open={row.open} viewed={viewed.has(row.file.version)} current={isSelected} />
      case 'lines':
        return <CodeRow row={row} layout={layout} selected={isSelected ? selected.side : undefined} />
      case 'gap':
        return <GapRow file={row.file} hidden={row.hidden} hunk={row.hunk} />
      case 'note':
        return <NoteRow file={row.file} note={row.note} height={heightOf(row)} />
      case 'comment': {
        const comment = comments.find(({ id }) => id === row.id)
        const onDone = (back: boolean) => {
          write(undefined)
          if (back) scroller?.focus()
        }
        return (
          comment && (
            <CommentBox
              draft={draft}
              comment={comment}
              writing={writing === row.id}
              onEdit={() => write(row.id)}
              onDone={onDone}
            />
          )
        )
      }
    }
  }

  return (
    <div
      ref={setScroller}
      role="group"
      aria-label={t('review.diff')}
      aria-describedby={keysId}
      tabIndex={0}
      onScroll={onScroll}
      {...handlers}
      style={{ '--gutter': gutter } as CSSProperties}
      className="group/diff relative min-w-0 flex-1 overflow-y-auto -outline-offset-1 outline-accent/50 [overflow-anchor:none]"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => {
          const row = rows[index]
          return (
            row && (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                className={clsx('w-full', index === stuck ? 'sticky z-2' : 'absolute')}
                style={{ top: index === stuck ? 0 : start }}
              >
                {draw(row, index)}
              </div>
            )
          )
        })}
      </div>
      {/* Room for the last file to come to the top. */}
      <div className="h-[calc(100%-2.25rem)]" />
      <p id={keysId} hidden>
        {t('review.keys')}
      </p>
      <p aria-live="polite" className="sr-only">
        {selected && spoken(rows, selected)}
      </p>
    </div>
  )
}

function gutterWidth(rows: readonly Row[], columns: number): string {
  const numbers = (row: Row) =>
    row.type === 'lines' ? Math.max(row.new?.newNumber ?? 0, (row.old ?? row.new)?.oldNumber ?? 0) : 0
  const digits = String(rows.reduce((most, row) => Math.max(most, numbers(row)), 100)).length
  return `${columns * (digits * 7 + 18)}px`
}

/** The cursor's line, for a screen reader. */
function spoken(rows: readonly Row[], { head, side }: Selected): string {
  const row = rows[head]
  const line = row?.type === 'lines' ? row[side] : undefined
  if (!line) return shownPath(row?.file.path ?? '')
  return t(`review.line.${line.kind}`, {
    number: String(line.newNumber ?? line.oldNumber),
    text: line.text.slice(0, 300),
  })
}
