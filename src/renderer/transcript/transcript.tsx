import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown, MessageSquareDashed } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import { activityOf } from '../../shared/live'
import { isAtWork } from '../../shared/presence'
import { rowId } from '../../shared/rows'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { useCommand } from '../app/commands'
import { useLiveStates } from '../app/live'
import { t } from '../app/preferences'
import { usePresences } from '../app/presences'
import { useForgotten } from '../inspector/forgotten'
import { loadOlder, useView } from '../session/view'
import { IconButton } from '../ui/button'
import { EmptyState } from '../ui/empty-state'
import { Spinner } from '../ui/spinner'
import { undoLastTurn } from '../undo/actions'
import { TurnLines } from '../undo/turn-lines'
import { isPrompt } from '../undo/turn-outcome'
import { useUndoables } from '../undo/undoables'
import { entriesOf, lastRowOf } from './entries'
import { EntryView } from './entry-view'
import { ForgottenMark } from './markers'
import { placeOf } from './place'
import { RowSource } from './row-scope'
import { movesWhatIsRead, offsetOf, paddingStart, sizeOf } from './sizes'
import { endThreshold, useEnd } from './use-end'
import { useHomeAndEnd } from './use-home-and-end'
import { useJumps } from './use-jumps'
import { usePlace } from './use-place'
import { useOpened, useShowInjected } from './view-options'

const statusHeight = 44
/** Older history is fetched while the reader is still this many pixels from the top. */
const prefetchDistance = 1500

/**
 * Opens at its end and follows it, until the reader scrolls up. Then it holds still, also as older pages load, and opens
 * there the next time.
 */
export function Transcript({ session }: { session: SessionSummary }) {
  const { machine, agent, sessionId } = session
  const source = useMemo(() => ({ machine, agent, sessionId }), [machine, agent, sessionId])
  const activity = useLiveStates((states) => {
    const live = states[sessionKey(source)]
    return live && activityOf(live)
  })
  // Of a subagent's session, no more is known than that it is held.
  const isAtWorkElsewhere = usePresences(({ [sessionKey(source)]: presence }) =>
    presence ? isAtWork(presence) : session.held === true,
  )
  const running = activity === 'working' || activity === 'waiting' || isAtWorkElsewhere
  const older = useView((view) => (view.problem ? undefined : view.before))
  const { transcript, settled, active, at, getItemKey } = useEntries()
  const undoables = useUndoables(source)
  useCommand('undoTurn', undoables?.length ? () => undoLastTurn(source, undoables) : undefined)
  const forgotten = useForgotten()
  const count = settled.length + active.length

  const entries = () => [...settled, ...active]

  const [place] = useState(() => placeOf(sessionKey(source)))
  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count,
    getItemKey,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => sizeOf(at(index), place),
    initialOffset: () => offsetOf(entries(), place),
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: useJustToggled() ? -Infinity : endThreshold,
    overscan: 3,
    paddingStart,
    paddingEnd: statusHeight,
  })
  list.shouldAdjustScrollPositionOnItemSizeChange = movesWhatIsRead
  const notePlace = usePlace(sessionKey(source), list, at, getItemKey)
  useEnd(list, (active.at(-1) ?? settled.at(-1))?.key)
  useJumps(source, list, scroller, entries)
  useHomeAndEnd(list, scroller)

  const items = list.getVirtualItems()
  const nearTop = (list.scrollOffset ?? 0) < prefetchDistance
  useEffect(() => {
    if (older !== undefined && nearTop) void loadOlder()
  }, [older, nearTop])

  const farFromEnd =
    (items.at(-1)?.index ?? count) < count - 1 ||
    list.getTotalSize() - (list.scrollOffset ?? 0) - (list.scrollRect?.height ?? Infinity) > 200
  return (
    <RowSource value={source}>
      <div
        ref={scroller}
        role="log"
        aria-label={t('transcript.label')}
        aria-live="off"
        tabIndex={0}
        onScroll={notePlace}
        className="flex min-h-0 flex-1 flex-col overflow-y-auto [overflow-anchor:none] [scrollbar-gutter:stable_both-edges] focus-visible:outline-1"
      >
        {count === 0 && older === undefined && !running && (
          <EmptyState
            icon={MessageSquareDashed}
            title={t('transcript.empty')}
            text={session.hint ? undefined : t('transcript.emptyHint')}
          />
        )}
        <div className="relative shrink-0" style={{ height: list.getTotalSize() }}>
          {items.map(({ key, index, start }) => {
            const entry = at(index)
            const live = running && index >= settled.length
            const [lastRow, after] = [lastRowOf(entry), lastRowOf(at(index + 1))]
            const next = isPrompt(after) ? after : undefined
            const endsTurn = next !== undefined || (index === count - 1 && !running)
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                className="column absolute inset-x-0 px-9.5"
                style={{ top: start }}
              >
                {entry && ('run' in entry ? entry.run : [entry.row]).every((row) => forgotten.has(rowId(row))) && (
                  <ForgottenMark />
                )}
                {entry && (
                  <EntryView {...entry} key={entry.key} id={entry.key} live={live} last={index === count - 1} />
                )}
                {endsTurn && lastRow && undoables && (
                  <TurnLines
                    segment={index < settled.length ? transcript.settled : transcript.active}
                    row={rowId(lastRow)}
                    next={next}
                    undoables={undoables}
                  />
                )}
              </div>
            )
          })}
          {activity === 'working' && (
            <p className="column absolute inset-x-0 bottom-3 flex items-center gap-2 px-9.5 text-sm text-faint">
              <Spinner />
              {t('transcript.working')}
            </p>
          )}
        </div>
      </div>
      {farFromEnd && (
        <IconButton
          variant="secondary"
          icon={ArrowDown}
          label={t('transcript.toEnd')}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full!"
          onClick={() => list.scrollToEnd()}
        />
      )}
    </RowSource>
  )
}

/** Finished turns are laid out once, so only the active one is gone through again as it streams. */
function useEntries() {
  const transcript = useView((view) => view.transcript)
  const injected = useShowInjected()
  const opened = useOpened()
  const settled = useMemo(
    () => entriesOf(transcript.settled.rows, { injected, opened }),
    [transcript.settled, injected, opened],
  )
  const active = useMemo(
    () => entriesOf(transcript.active.rows, { injected, opened }),
    [transcript.active, injected, opened],
  )
  // The list measures everything again when this function changes, so it changes only with the keys.
  const activeKeys = active.map(({ key }) => key).join('\0')
  const getItemKey = useMemo(() => {
    const keys = activeKeys.split('\0')
    return (index: number) => settled[index]?.key ?? keys[index - settled.length] ?? index
  }, [settled, activeKeys])
  return {
    transcript,
    settled,
    active,
    getItemKey,
    at: (index: number) => settled[index] ?? active[index - settled.length],
  }
}

/** True for a moment after a row is opened or closed, so that the line under the pointer stays where it is. */
function useJustToggled(): boolean {
  const opened = useOpened()
  const [seen, setSeen] = useState(opened)
  useEffect(() => {
    const timer = setTimeout(() => setSeen(opened), 100)
    return () => clearTimeout(timer)
  }, [opened])
  return seen !== opened
}
