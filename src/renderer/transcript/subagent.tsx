import { ArrowUpRight } from 'lucide-react'
import { type ComponentType, use, useMemo, useState } from 'react'
import { foldRows, rowsOf } from '../../shared/fold'
import type { HistoryItem, Page } from '../../shared/items'
import { type Row, type RowId, rowId, type ToolRow } from '../../shared/rows'
import type { SessionRef } from '../../shared/session'
import { call as ask } from '../app/ipc'
import { showSubagent } from '../app/navigation'
import { t } from '../app/preferences'
import { useJump } from '../session/jump'
import { useView } from '../session/view'
import { Button } from '../ui/button'
import { Sought } from '../ui/clipped'
import { ProblemNote } from '../ui/problem-note'
import { ToolDetails } from '../ui/tool-details'
import { useAsync } from '../ui/use-async'
import { entriesOf, runHolding } from './entries'
import { RowSource } from './row-scope'
import { useOpened, useShowInjected } from './view-options'

/** Nested rows are not virtualised, so they show this many at a time. */
const rowsAtOnce = 100

interface Props {
  call: ToolRow
  live: boolean
  Entry: ComponentType<{ id: string; row?: Row; run?: ToolRow[]; inRun?: boolean; live: boolean; last: boolean }>
}

/** What a subagent did: as it streamed in, or else from its own log. */
export function Subagent({ call, live, Entry }: Props) {
  const parent = use(RowSource)
  const transcript = useView((view) => view.transcript)
  const streamed = useMemo(() => rowsOf(transcript).filter((row) => row.parent === call.id), [transcript, call.id])
  const child = useMemo(
    () => (call.childSessionId ? { ...parent, sessionId: call.childSessionId } : undefined),
    [parent, call.childSessionId],
  )
  const sought = useJump(({ target }) => {
    const depth = target?.under?.indexOf(rowId(call)) ?? -1
    return depth < 0 ? undefined : (target?.under?.[depth + 1] ?? target?.rowId)
  })
  const wanted = use(Sought) !== undefined
  const [limit, setLimit] = useState(rowsAtOnce)
  const stored = useAsync(`${child?.sessionId} ${call.status} ${limit} ${sought} ${streamed.length > 0}`, async () =>
    child && streamed.length === 0 ? readBack(child, limit, sought) : undefined,
  )

  const options = {
    parent: streamed.length > 0 ? call.id : undefined,
    injected: useShowInjected(),
    opened: useOpened(),
  }
  const rows = stored.value?.rows ?? streamed
  const run = sought && runHolding(entriesOf(rows, options), sought)
  const entries = entriesOf(rows, run ? { ...options, opened: new Map([...options.opened, [run, true]]) } : options)
  const soughtIndex = entries.findIndex(({ key }) => key === sought)
  const start = Math.max(0, Math.min(entries.length - limit, soughtIndex < 0 ? Infinity : soughtIndex))
  if (stored.loading && !stored.value && streamed.length === 0) return null
  // The call repeats the subagent's first prompt and its last message.
  const has = (type: Row['type']) => rows.some((row) => row.type === type)
  const prose = has('user') ? undefined : call.prose
  const output = has('message') && call.status !== 'failed' && !wanted ? undefined : call.output
  return (
    <div className="-ml-3.75 border-l pr-3.5 pl-7">
      <ToolDetails call={{ id: call.id, prose }} />
      {(start > 0 || stored.value?.more) && (
        <Button variant="ghost" onClick={() => setLimit(limit + rowsAtOnce)}>
          {t('transcript.showEarlier')}
        </Button>
      )}
      {stored.problem && !live && <ProblemNote tone="quiet" problem={stored.problem} />}
      <RowSource value={stored.value && child ? child : parent}>
        {entries.slice(start).map((entry, index, shown) => (
          <Entry
            {...entry}
            key={entry.key}
            id={entry.key}
            live={live && call.status !== 'completed'}
            last={index === shown.length - 1}
          />
        ))}
      </RowSource>
      <ToolDetails call={{ id: call.id, output }} />
      {child && (
        <Button variant="ghost" icon={ArrowUpRight} className="-ml-2.5" onClick={() => showSubagent(child)}>
          {t('transcript.openSubagent')}
        </Button>
      )}
    </div>
  )
}

async function readBack(session: SessionRef, count: number, sought?: RowId): Promise<{ rows: Row[]; more: boolean }> {
  let items: HistoryItem[] = []
  let before: Page['before']
  for (;;) {
    const page = await ask('session.page', { ...session, before })
    items = [...page.items, ...items]
    before = page.before
    const rows = foldRows(items)
    const enough = rows.length >= count && (!sought || rows.some((row) => rowId(row) === sought))
    if (enough || before === undefined) return { rows, more: before !== undefined }
  }
}
