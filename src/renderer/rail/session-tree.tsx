import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { type KeyboardEvent, type MouseEvent, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react'
import { refOf } from '../../shared/session'
import { runCommand } from '../app/commands'
import { call } from '../app/ipc'
import { showSession } from '../app/navigation'
import { t, usePreferences } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { afterPaint } from '../ui/after-paint'
import { Button } from '../ui/button'
import { movedIndex } from '../ui/list-keys'
import { useNow } from '../ui/use-now'
import { activeGroup, type RailEntry } from './entries'
import { showEntryMenu } from './entry-menu'
import { Filters } from './filters'
import { GroupLine, SessionLine } from './lines'
import { pickAll, pickRange, togglePicked, unpick, usePicked } from './picking'
import { noFilter, setFilter, setGroup } from './use-entries'
import { heightOf, useSteady } from './use-steady'

/** One tab stop. The arrow keys move a cursor, and a session shows as the cursor lands on it. */
export function SessionTree({ entries: latest, selected }: { entries: RailEntry[]; selected?: string }) {
  const { entries, pointAt } = useSteady(latest)
  const complete = useSessions((sessions) => sessions.complete)
  const picked = usePicked(({ keys }) => keys)
  const scroller = useRef<HTMLDivElement>(null)
  const now = useNow(30_000)
  // The cursor leaves the selected session only for lines that are not sessions.
  const [away, setAway] = useState<{ key: string; from?: string }>()
  const cursorKey = away && away.from === selected ? away.key : selected
  const cursor = entries.findIndex(({ key }) => key === cursorKey)
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heightOf(entries[index]),
    getItemKey: useCallback((index: number) => entries[index]?.key ?? index, [entries]),
    initialRect: { width: 0, height: innerHeight },
    overscan: 4,
    paddingEnd: 8,
  })
  const lines = list.getVirtualItems().flatMap((item) => {
    const entry = entries[item.index]
    return entry ? [{ item, entry }] : []
  })

  const reveal = useEffectEvent(() => cursor >= 0 && list.scrollToIndex(cursor))
  const listed = cursor >= 0
  useEffect(() => void reveal(), [cursorKey, listed])

  const visible = lines.flatMap(({ entry }) => (entry.kind === 'session' ? [entry.session] : []))
  const visibleIds = visible.map(({ sessionId }) => sessionId).join()
  const tellVisible = useEffectEvent(() => call('sessions.visible', visible.slice(0, 200).map(refOf)).catch(report))
  // The host then reads on, which would hold up these rows' paint.
  useEffect(() => afterPaint(tellVisible), [visibleIds])

  function moveTo(entry: RailEntry | undefined) {
    unpick()
    setAway(entry && entry.kind !== 'session' ? { key: entry.key, from: selected } : undefined)
    if (entry?.kind === 'session' && entry.key !== selected) showSession(entry.session)
  }

  function activate(entry: RailEntry) {
    if (entry.kind === 'session') unpick()
    else pointAt(undefined)
    if (entry.kind === 'more') setGroup(entry.group, 'whole')
    if (entry.kind === 'group') setGroup(entry.group, entry.open ? 'closed' : undefined)
    if (entry.kind === 'session') showSession(entry.session)
    setAway(
      entry.kind === 'session'
        ? undefined
        : { key: entry.kind === 'more' ? (entries[entries.indexOf(entry) - 1]?.key ?? '') : entry.key, from: selected },
    )
  }

  function onKeyDown(event: KeyboardEvent) {
    const entry = entries[cursor]
    const ends: Record<string, number> = { Home: 0, End: entries.length - 1 }
    const moved = movedIndex(event, cursor, entries.length) ?? ends[event.key]
    const next = entries[moved ?? -1]
    if (next && event.shiftKey) {
      pickRange(entries, next.key, cursorKey)
      setAway({ key: next.key, from: selected })
    } else if (next) moveTo(next)
    else if (event.key.toLowerCase() === 'a' && hasPickKey(event)) pickAll(entries)
    else if (event.key === 'Escape' && picked.size > 0) moveTo(entries.find(({ key }) => key === selected))
    else if (!entry) return
    else if (event.key === 'Enter' && entry.key === selected) runCommand('focusComposer')
    else if (event.key === 'Enter' || event.key === ' ') activate(entry)
    else if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return
    else if (entry.kind === 'group') setGroup(entry.group, event.key === 'ArrowLeft' ? 'closed' : undefined)
    else if (event.key === 'ArrowLeft') moveTo(entries.find(({ group }) => group === entry.group))
    event.preventDefault()
  }

  /** As in a native list, a session does not wait for the button to come up again. */
  function onMouseDown(event: MouseEvent) {
    const entry = event.button === 0 ? entryAt(event.target) : undefined
    if (entry?.kind !== 'session') return
    if (event.shiftKey) pickRange(entries, entry.key, selected)
    else if (hasPickKey(event)) togglePicked(entry.key, selected)
    else if (!event.ctrlKey) activate(entry)
  }

  function entryAt(target: EventTarget): RailEntry | undefined {
    const line = target instanceof Element ? target.closest<HTMLElement>('[data-index]') : null
    return line ? entries[Number(line.dataset.index)] : undefined
  }

  return (
    <>
      <Filters
        onLeave={() => {
          scroller.current?.focus()
          moveTo(entries.find(({ kind }) => kind === 'session'))
        }}
      />
      {entries.length === 0 && <Nothing />}
      <div
        ref={scroller}
        role="tree"
        hidden={entries.length === 0}
        tabIndex={0}
        aria-label={t('rail.byFolder')}
        aria-activedescendant={lines.some(({ item }) => item.index === cursor) ? `rail-${cursor}` : undefined}
        onKeyDown={onKeyDown}
        aria-multiselectable
        onPointerMove={({ target }) => pointAt(complete ? entryAt(target)?.key : undefined)}
        onPointerLeave={() => pointAt(undefined)}
        onMouseDown={onMouseDown}
        onClick={({ target, detail }) => {
          const entry = entryAt(target)
          if (entry && (detail === 0 || entry.kind !== 'session')) activate(entry)
        }}
        onContextMenu={(event) => {
          event.preventDefault()
          pointAt(undefined)
          showEntryMenu(entryAt(event.target) ?? entries[cursor])
        }}
        className={clsx('group/tree min-h-0 flex-1 overflow-y-scroll pl-2 select-none', listed && 'outline-none')}
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {lines.map(({ item: { index, start, size }, entry }) => (
            <div
              key={entry.key}
              id={`rail-${index}`}
              data-index={index}
              role="treeitem"
              aria-level={entry.kind === 'group' ? 1 : 2}
              aria-expanded={entry.kind === 'group' ? entry.open : undefined}
              aria-selected={picked.size > 0 ? picked.has(entry.key) : entry.key === selected}
              className={clsx(
                'absolute flex w-full rounded-md aria-selected:bg-selected',
                entry.kind !== 'group' && 'hover:bg-hover',
                index === cursor && '-outline-offset-2 outline-accent group-focus-visible/tree:outline-2',
              )}
              style={{ top: start, height: size }}
            >
              {entry.kind === 'group' && <GroupLine entry={entry} />}
              {entry.kind === 'session' && (
                <SessionLine session={entry.session} now={now} detailed={entry.group === activeGroup} />
              )}
              {entry.kind === 'more' && (
                <span className="self-center pl-7 text-xs text-faint">
                  {t('rail.showMore', { count: entry.count })}
                </span>
              )}
            </div>
          ))}
        </div>
      </div>
    </>
  )
}

/** On macOS, a click with Control opens the menu. */
function hasPickKey({ ctrlKey, metaKey }: KeyboardEvent | MouseEvent): boolean {
  return usePreferences.getState().platform === 'darwin' ? metaKey : ctrlKey
}

function Nothing() {
  const complete = useSessions((sessions) => sessions.complete)
  const any = useSessions((sessions) => sessions.byKey.size > 0)
  return (
    <div className="flex flex-1 flex-col items-center gap-2 px-4 py-8 text-center text-sm text-faint">
      <p>{t(complete ? (any ? 'rail.noMatch' : 'rail.none') : 'rail.reading')}</p>
      {any && (
        <Button onClick={() => setFilter({ ...noFilter, archived: true, hidden: true })}>{t('rail.showAll')}</Button>
      )}
    </div>
  )
}
