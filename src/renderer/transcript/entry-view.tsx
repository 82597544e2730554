import { clsx } from 'clsx'
import { memo, useMemo } from 'react'
import type { Row, ToolRow } from '../../shared/rows'
import { textPattern } from '../../shared/text-pattern'
import { useJump } from '../session/jump'
import { Boundary } from '../ui/boundary'
import { Sought } from '../ui/clipped'
import { CompactionMarker, InjectedLine, NoticeLine, TurnEnd } from './markers'
import { AgentMessage, Thought } from './messages'
import { Prompt } from './prompt'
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
  const words = useJump(({ target }) => (target?.rowId === id ? target.text : undefined))
  const sought = useMemo(() => (words ? textPattern(words) : undefined), [words])
  return (
    <div data-row={id} className={clsx(inRun && 'ml-1.75 border-l pl-3.5')}>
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
          {(row.kind === 'subagent' || row.childSessionId) && <Subagent call={row} live={live} Entry={EntryView} />}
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
