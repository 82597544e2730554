import { ArrowUpRight } from 'lucide-react'
import { type ComponentType, use, useEffect, useMemo, useState } from 'react'
import { type Row, rowId, type ToolRow } from '../../shared/rows'
import { sessionKey } from '../../shared/session'
import { showSubagent } from '../app/navigation'
import { t } from '../app/preferences'
import { useJump } from '../session/jump'
import { useView } from '../session/view'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'
import { Sought } from '../ui/sought'
import { ToolDetails } from '../ui/tool-details'
import { entriesOf, runHolding } from './entries'
import { childOf, repeats, rowsUnder } from './nested-rows'
import { ParentCall, RowSource } from './row-scope'
import { readSubagent, rowsAtOnce, rowsInAll, useSubagentLogs } from './subagent-logs'
import { useSubagentLog } from './use-subagent-log'
import { setFirstShown, useFirstShown, useOpened, useShowInjected } from './view-options'

interface Props {
  call: ToolRow
  live: boolean
  Entry: ComponentType<{ id: string; row?: Row; run?: ToolRow[]; inRun?: boolean; live: boolean; last: boolean }>
}

/** What a subagent did: as it streamed in, or else from its own log. */
export function Subagent({ call, live, Entry }: Props) {
  const parent = use(RowSource)
  const parentLog = useSubagentLogs((logs) => logs.get(sessionKey(parent)))
  const inView = useView(({ ref, transcript }) => (ref?.sessionId === parent.sessionId ? transcript : undefined))
  const transcript = inView ?? parentLog?.transcript
  const streamed = transcript && rowsUnder(transcript, call.id)
  const log = useSubagentLog(parent, call, !streamed?.length, live)
  const { childSessionId, title, command, paths } = call
  const child = useMemo(() => childOf(parent, { childSessionId }), [parent, childSessionId])

  // Streamed rows stay until the log that takes over from them has been read.
  const [lastStreamed, setLastStreamed] = useState<Row[]>([])
  if (streamed?.length && streamed !== lastStreamed) setLastStreamed(streamed)
  const rows = log ? rowsUnder(log.transcript) : lastStreamed
  const { entries, start, showEarlier } = useNestedEntries(call, child ? sessionKey(child) : call.id, rows)
  const field = use(Sought)?.field
  if (child && !log && rows.length === 0) return null

  const unlessRepeated = (name: 'prose' | 'output') =>
    field !== name && repeats(call, name, rows) ? undefined : call[name]
  return (
    <div className="-ml-3.75 border-l pr-3.5 pl-7">
      <ToolDetails call={{ id: call.id, title, command, paths, prose: unlessRepeated('prose') }} />
      {(start > 0 || log?.before !== undefined) && (
        <Button
          variant="ghost"
          onClick={() => {
            showEarlier()
            if (log && child && start < rowsAtOnce) void readSubagent(child, rowsInAll(rows.length + rowsAtOnce))
          }}
        >
          {t('transcript.showEarlier')}
        </Button>
      )}
      {log?.problem && !live && <ProblemNote tone="quiet" problem={log.problem} />}
      <RowSource value={log && child ? child : parent}>
        <ParentCall value={rowId(call)}>
          {entries.slice(start).map((entry, index, shown) => (
            <Entry
              {...entry}
              key={entry.key}
              id={entry.key}
              live={live && call.status !== 'completed'}
              last={index === shown.length - 1}
            />
          ))}
        </ParentCall>
      </RowSource>
      <ToolDetails call={{ id: call.id, output: unlessRepeated('output') }} />
      {child && (
        <Button variant="ghost" icon={ArrowUpRight} className="-ml-2.5" onClick={() => showSubagent(child)}>
          {t('transcript.openSubagent')}
        </Button>
      )}
    </div>
  )
}

/** At first the last entries show. The first of them then stays, so that new rows take none away from the reader. */
function useNestedEntries(call: ToolRow, subagent: string, rows: Row[]) {
  const sought = useJump(({ target }) => {
    const depth = target?.under?.indexOf(rowId(call)) ?? -1
    return depth < 0 ? undefined : (target?.under?.[depth + 1] ?? target?.rowId)
  })
  const options = { parent: rows[0]?.parent, injected: useShowInjected(), opened: useOpened() }
  const run = sought && runHolding(entriesOf(rows, options), sought)
  const entries = entriesOf(rows, run ? { ...options, opened: new Map([...options.opened, [run, true]]) } : options)

  const first = useFirstShown((shown) => shown.get(subagent))
  const indexOf = (key?: string) => entries.findIndex((entry) => entry.key === key)
  const [pinned, needed] = [indexOf(first?.key), indexOf(run ?? sought)]
  const usual = first && pinned >= 0 ? pinned - first.earlier : entries.length - rowsAtOnce
  const start = Math.max(0, needed < 0 ? usual : Math.min(usual, needed))
  const key = entries[start]?.key
  const moved = pinned < 0 || start < usual
  useEffect(() => {
    if (key && moved) setFirstShown(subagent, key)
  }, [subagent, key, moved])
  return { entries, start, showEarlier: () => key && setFirstShown(subagent, key, rowsAtOnce) }
}
