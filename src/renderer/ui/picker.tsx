import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { type LucideIcon, Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useCallback, useEffect, useEffectEvent, useId, useState } from 'react'
import { t } from '../app/preferences'
import { IconButton } from './button'
import { Modal } from './dialog'
import { isEnter, movedIndex } from './list-keys'
import { Spinner } from './spinner'

const lineHeight = 30
const tallest = 544

interface Props<Item> extends Omit<ComponentProps<typeof Modal>, 'children'> {
  placeholder: string
  text: string
  onText: (text: string) => void
  busy?: boolean
  /** The items are still those for an earlier text. Enter then picks the first of the new ones, once they are there. */
  stale?: boolean
  /** Shown between the field and the list. */
  notes?: ReactNode
  items: readonly Item[]
  /** Shown in place of an empty list. */
  empty?: string | false
  cursor: number
  onCursor: (index: number) => void
  onPick: (item: Item) => void
  line: (item: Item) => ReactNode
  /** For an item that starts a group: a further line above its own. */
  heading?: (item: Item) => ReactNode
  /** A second thing to do with an item: a button on the line under the pointer or else the cursor's, and Shift+Enter. */
  action?: { icon: LucideIcon; label: string; isFor(item: Item): boolean; run(item: Item): void }
  /** Whether the pointer has come to the list, and has not left it. */
  onPointed?: (isPointed: boolean) => void
}

/** A field over a list of any length. The focus stays in the field, from which the arrow keys and Enter reach the list. */
export function Picker<Item>({
  placeholder,
  text,
  onText,
  busy,
  stale,
  notes,
  items,
  empty,
  cursor,
  onCursor,
  onPick,
  line,
  heading,
  action,
  onPointed,
  ...modal
}: Props<Item>) {
  const id = useId()
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const headingAt = (index: number) => items[index] && heading?.(items[index])
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    estimateSize: (index) => (headingAt(index) ? 2 : 1) * lineHeight,
    // Heights are worked out again whenever this function changes.
    getItemKey: useCallback((index: number) => `${items.length} ${index}`, [items]),
    // The field points a screen reader at the cursor's line, so that one is always there.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), cursor])].sort((a, b) => a - b),
    // Taken to be as tall as it can get. Measured, it would have no lines until a frame after the first items came.
    observeElementRect: (_, tell) => tell({ width: 0, height: tallest }),
    overscan: 2,
  })
  const [awaited, setAwaited] = useState(false)
  const pickFirst = useEffectEvent(() => {
    setAwaited(false)
    if (items[0]) onPick(items[0])
  })
  useEffect(() => {
    if (awaited && !stale) queueMicrotask(pickFirst)
  }, [awaited, stale])

  const [pointed, setPointed] = useState<number>()
  const lines = list.getVirtualItems()
  const acting = lines.find(({ index }) => index === (pointed ?? cursor))
  const actedOn = acting && items[acting.index]

  const listed = items.length > 0
  useEffect(() => {
    scroller?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' })
  }, [scroller, cursor, text, listed])

  return (
    <Modal {...modal}>
      <div className="flex shrink-0 items-center gap-2.5 border-b px-4">
        {busy ? <Spinner size={16} /> : <Search aria-hidden size={16} className="text-faint" />}
        <input
          data-autofocus
          role="combobox"
          aria-label={modal.title}
          aria-expanded={listed}
          aria-controls={id}
          aria-activedescendant={listed ? `${id}${cursor}` : undefined}
          placeholder={placeholder}
          spellCheck={false}
          maxLength={1000}
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => {
            setAwaited(false)
            onText(event.target.value)
          }}
          onKeyDown={(event) => {
            const index = movedIndex(event, cursor, items.length)
            setPointed(undefined)
            if (index !== undefined) onCursor(index)
            if (!isEnter(event)) return
            event.preventDefault()
            const item = items[cursor]
            if (action && event.shiftKey) {
              if (item && !stale && action.isFor(item)) action.run(item)
            } else if (stale) setAwaited(true)
            else if (item) onPick(item)
          }}
          className="h-12 min-w-0 flex-1 text-lg outline-none"
        />
      </div>
      {notes}
      {!listed && empty && <p className="p-8 text-center text-faint">{empty}</p>}
      <div
        ref={setScroller}
        tabIndex={0}
        hidden={!listed}
        onPointerMove={() => onPointed?.(true)}
        onPointerLeave={() => {
          setPointed(undefined)
          onPointed?.(false)
        }}
        className="relative min-h-0 scroll-py-1.5 overflow-y-auto p-1.5"
        style={{ maxHeight: tallest }}
      >
        <div
          id={id}
          role="listbox"
          aria-label={t('search.results')}
          className="relative"
          style={{ height: list.getTotalSize() }}
        >
          {lines.map(({ index, start }) => {
            const item = items[index]
            const above = headingAt(index)
            return (
              item && (
                // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the keys are handled by the field above
                <div
                  key={index}
                  id={`${id}${index}`}
                  role="option"
                  tabIndex={-1}
                  aria-selected={index === cursor}
                  aria-posinset={index + 1}
                  aria-setsize={items.length}
                  onClick={() => onPick(item)}
                  onPointerMove={action && (() => setPointed(index))}
                  className="group absolute w-full select-none"
                  style={{ top: start }}
                >
                  {above && (
                    <div className="flex items-end gap-3 px-2.5 pb-0.5" style={{ height: lineHeight }}>
                      {above}
                    </div>
                  )}
                  <div
                    className={clsx(
                      'flex items-center gap-3 rounded-md px-2.5 group-hover:bg-hover group-aria-selected:bg-selected',
                      action && 'pr-10',
                    )}
                    style={{ height: lineHeight }}
                  >
                    {line(item)}
                  </div>
                </div>
              )
            )
          })}
        </div>
        {/* Outside the list, whose options may hold no controls. */}
        {action && actedOn && action.isFor(actedOn) && (
          <IconButton
            icon={action.icon}
            label={action.label}
            keys="Shift+Enter"
            onClick={() => action.run(actedOn)}
            className="absolute right-2.5 mt-1.5"
            style={{ top: acting.end - lineHeight + 1 }}
          />
        )}
      </div>
    </Modal>
  )
}
