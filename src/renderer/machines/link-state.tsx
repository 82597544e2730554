/** How a machine's link stands, and the next step. */
import { CloudOff } from 'lucide-react'
import type { MachineState } from '../../shared/machines'
import { call } from '../app/ipc'
import { useMachines } from '../app/machines'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'

/** A failure shows as the machine's state. */
export function connectMachine(name: string, replace?: boolean): Promise<void> {
  return call('machines.connect', { name, replace }).catch(() => {})
}

export function stateWords(state: MachineState): string {
  if (state.kind === 'online') return t('machines.online')
  if (state.kind === 'offline') return t(state.retries ? 'machines.retrying' : 'machines.needsYou')
  if (!state.bytes) return t('machines.connecting')
  return t('machines.progress', { sent: Math.floor(state.bytes.sent / 1e6), total: Math.ceil(state.bytes.total / 1e6) })
}

/** Nothing while the machine is online, or is this one. */
export function LinkNote({ machine }: { machine: string }) {
  const state = useMachines(({ states }) => states.get(machine))
  if (state?.kind !== 'offline') return null
  const { problem } = state
  const [label, text] = [t('machines.replace'), t('machines.replaceText', { machine })]
  const replace = () =>
    openDialog({ kind: 'confirm', title: label, label, text, action: () => connectMachine(machine, true) })
  return (
    <>
      <ProblemNote
        tone={state.retries ? 'quiet' : 'waiting'}
        problem={{ ...problem, values: { machine, ...problem.values }, machine, remedies: ['connect-machine'] }}
      />
      {(problem.key === 'machines.otherBusy' || problem.key === 'machines.otherShared') && (
        <Button className="mt-1 self-end" onClick={replace}>
          {label}
        </Button>
      )}
    </>
  )
}

/** A line in the rail for each machine that is not online. */
export function LinkLines() {
  const states = [...useMachines((machines) => machines.states)].filter(([, { kind }]) => kind !== 'online')
  if (states.length === 0) return null
  return (
    <div className="max-h-[45%] shrink-0 overflow-y-auto border-t p-1.5 text-sm">
      {states.map(([machine, state]) => (
        <details key={machine} className="group">
          <summary className="flex items-center gap-1.5 rounded-md px-2 py-1 text-xs text-faint hover:bg-hover">
            {state.kind === 'offline' ? (
              <CloudOff aria-hidden size={12} className={state.retries ? 'shrink-0' : 'shrink-0 text-waiting'} />
            ) : (
              <Spinner size={12} />
            )}
            <span className="max-w-[50%] shrink-0 truncate font-medium">{machine}</span>
            <span className="truncate">{stateWords(state)}</span>
          </summary>
          <LinkNote machine={machine} />
        </details>
      ))}
    </div>
  )
}
