import { clsx } from 'clsx'
import { memo, use, useMemo } from 'react'
import type { Row, ToolRow } from '../../shared/rows'
import { matchIn } from '../search/row-matches'
import { useJump } from '../session/jump'
import { Boundary } from '../ui/boundary'
import { Sought } from '../ui/sought'
import { CompactionMarker, InjectedLine, NoticeLine, TurnEnd } from './markers'
import { AgentMessage, Thought } from './messages'
import { Prompt } from './prompt'
import { hasNestedRows } from './nested-rows'
import { ParentCall } from './row-scope'
import { Subagent } from './subagent'
import { RunLine, ToolLine } from './tool-line'

export interface EntryProps {
  id: string
  row?: Row
  run?: ToolRow[]
  inRun?: boolean
  /** Its turn is still running, so a call without a result is in progress. */
  live: boolean
  last: boolean
}

export const EntryView = memo(function EntryView({ id, row, run, inRun, live, last }: EntryProps) {
  // A forked subagent's log starts with a copy of its parent's rows, under the same ids.
  const parent = use(ParentCall)
  const target = useJump((jump) =>
    jump.target?.rowId === id && jump.target.under?.at(-1) === parent ? jump.target : undefined,
  )
  const sought = useMemo(() => (row && target?.text ? matchIn(row, target.text, target.nth) : undefined), [row, target])
  return (
    <div data-row={id} data-target={target && ''} className={clsx(inRun && 'ml-1.75 border-l pl-3.5')}>
      <Boundary>
        <Sought value={sought}>
          {run && <RunLine id={id} calls={run} live={live} />}
          {row && contentOf(row, live, last)}
        </Sought>
      </Boundary>
    </div>
  )
})

function contentOf(row: Row, live: boolean, last: boolean) {
  switch (row.type) {
    case 'user':
      return <Prompt row={row} />
    case 'message':
      return <AgentMessage row={row} streaming={live && last} />
    case 'thought':
      return <Thought row={row} streaming={live && last} />
    case 'tool_call':
      return (
        <ToolLine row={row} live={live}>
          {hasNestedRows(row) && <Subagent call={row} live={live} Entry={EntryView} />}
        </ToolLine>
      )
    case 'compaction':
      return <CompactionMarker row={row} live={live} />
    case 'notice':
      return <NoticeLine row={row} />
    case 'injected':
      return <InjectedLine row={row} />
    case 'turn_result':
      return <TurnEnd row={row} />
  }
}
