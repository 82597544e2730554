import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { Activity, RotateCw } from 'lucide-react'
import { useLayoutEffect, useState } from 'react'
import type { TrafficLine } from '../../shared/agents'
import { call } from '../app/ipc'
import { machineInView } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { MachineSelect } from '../machines/machine-select'
import { IconButton } from '../ui/button'
import { CopyButton } from '../ui/copy-button'
import { Dialog } from '../ui/dialog'
import { EmptyState } from '../ui/empty-state'
import { ProblemNote } from '../ui/problem-note'
import { useAsync } from '../ui/use-async'

const arrows = { sent: '→', received: '←', stderr: '!' }

export function TrafficDialog({ onClose }: { onClose: () => void }) {
  const [machine, setMachine] = useState(machineInView)
  const { value: all = [], problem, loading, reload } = useAsync(machine, () => call('agents.traffic', { machine }))
  const [filter, setFilter] = useState('')
  const wanted = filter.trim().toLowerCase()
  const lines = wanted ? all.filter((line) => asText(line).toLowerCase().includes(wanted)) : all
  return (
    <Dialog title={t('command.trafficLog')} width="wide" onClose={onClose}>
      <div className="flex items-center gap-1">
        <MachineSelect value={machine} onChange={setMachine} />
        <input
          data-autofocus
          type="search"
          aria-label={t('settings.traffic.filter')}
          placeholder={t('settings.traffic.filter')}
          className="field mr-1 flex-1"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <IconButton icon={RotateCw} label={t('settings.traffic.refresh')} onClick={reload} />
        <CopyButton text={lines.map(asText).join('\n')} />
      </div>
      {problem && <ProblemNote problem={problem} />}
      <div className="flex h-[50vh] shrink-0 rounded-lg bg-sunken">
        {lines.length > 0 && <Lines lines={lines} />}
        {lines.length === 0 && !loading && (
          <EmptyState icon={Activity} title={t(wanted ? 'settings.traffic.noMatch' : 'settings.traffic.empty')} />
        )}
      </div>
      <p className="text-sm text-faint">{t('settings.traffic.about')}</p>
    </Dialog>
  )
}

function Lines({ lines }: { lines: TrafficLine[] }) {
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({ count: lines.length, getScrollElement: () => scroller, estimateSize: () => 44 })
  useLayoutEffect(() => {
    if (scroller) list.scrollToIndex(lines.length - 1)
  }, [list, scroller, lines.length])
  return (
    <div
      ref={setScroller}
      tabIndex={0}
      role="region"
      aria-label={t('settings.traffic.lines', { count: lines.length })}
      className="flex-1 overflow-y-auto rounded-lg font-mono text-code"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const line = lines[index]
          return (
            line && (
              <div
                key={index}
                ref={list.measureElement}
                data-index={index}
                className="absolute flex w-full gap-3 border-b px-3 py-1"
                style={{ top: start }}
              >
                <span className="text-faint">{new Date(line.at).toTimeString().slice(0, 8)}</span>
                <span className="w-24 shrink-0 truncate text-faint">{agentName(line.agent)}</span>
                <span
                  role="img"
                  aria-label={t(`settings.traffic.${line.direction}`)}
                  className="w-3 shrink-0 text-soft"
                >
                  {arrows[line.direction]}
                </span>
                <span
                  className={clsx('line-clamp-6 min-w-0 wrap-anywhere', line.direction === 'stderr' && 'text-waiting')}
                >
                  {line.text.slice(0, 2000)}
                </span>
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}

function asText({ at, agent, direction, text }: TrafficLine): string {
  return `${new Date(at).toISOString()} ${agent} ${direction} ${text}`
}
