import { clsx } from 'clsx'
import { Plus } from 'lucide-react'
import { type SubmitEvent, useId, useState } from 'react'
import { farFolder, machineName, type MachineState } from '../../shared/machines'
import { type Problem, toProblem } from '../../shared/problem'
import { splitWords } from '../../shared/words'
import { call } from '../app/ipc'
import { useMachines } from '../app/machines'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { LinkNote, stateWords } from './link-state'

export function MachinesPage() {
  const states = useMachines((machines) => machines.states)
  const [adding, setAdding] = useState(states.size === 0)
  return (
    <div className="flex flex-col gap-3">
      <p className="text-soft">{t('machines.about')}</p>
      <ul className="divide-y rounded-xl border bg-raised shadow-card empty:hidden">
        {Array.from(states, ([name, state]) => (
          <MachineCard key={name} machine={name} state={state} />
        ))}
      </ul>
      {adding ? (
        <NewMachine onClose={() => setAdding(false)} />
      ) : (
        <Button icon={Plus} className="self-start" onClick={() => setAdding(true)}>
          {t('machines.add')}
        </Button>
      )}
    </div>
  )
}

function MachineCard({ machine, state }: { machine: string; state: MachineState }) {
  const [removal, setRemoval] = useState<'running' | Problem>()
  const title = t('machines.removeNamed', { machine })

  async function remove(leaveFiles?: boolean) {
    setRemoval('running')
    await call('machines.remove', { name: machine, leaveFiles }).catch((error: unknown) => setRemoval(toProblem(error)))
  }

  const text = t('machines.removeText', { machine, folder: farFolder })
  return (
    <li aria-label={machine} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex items-center gap-2">
        <span className="mr-0.5 flex w-3.5 justify-center">
          {state.kind === 'connecting' || removal === 'running' ? (
            <Spinner />
          ) : (
            <span className={clsx('size-2 rounded-full', state.kind === 'online' ? 'bg-ok' : 'bg-faint/50')} />
          )}
        </span>
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{machine}</p>
          <p role="status" className="truncate text-sm text-faint tabular-nums">
            {stateWords(state)}
          </p>
        </div>
        <Button
          aria-label={title}
          disabled={removal === 'running'}
          onClick={() =>
            openDialog({ kind: 'confirm', title, text, label: t('machines.remove'), action: () => remove() })
          }
        >
          {t('machines.remove')}
        </Button>
      </div>
      <LinkNote machine={machine} />
      {typeof removal === 'object' && (
        <>
          <ProblemNote problem={removal} onDismiss={() => setRemoval(undefined)} />
          <Button className="self-end" onClick={() => void remove(true)}>
            {t('machines.leaveFiles')}
          </Button>
        </>
      )}
    </li>
  )
}

function NewMachine({ onClose }: { onClose: () => void }) {
  const states = useMachines((machines) => machines.states)
  const { value: configured = [] } = useAsync('', () => call('machines.names'))
  const list = useId()
  const [typed, setTyped] = useState('')
  const [line, setLine] = useState('')
  const [problem, setProblem] = useState<Problem>()

  function submit(event: SubmitEvent) {
    event.preventDefault()
    const name = typed.trim()
    if (!machineName.test(name)) return setProblem({ key: 'machines.badName', values: { name } })
    if (states.has(name)) return setProblem({ key: 'machines.taken', values: { name } })
    const [command, ...args] = splitWords(line)
    call('machines.add', { name, ...(command && { command: { command, args } }) }).catch(report)
    onClose()
  }

  return (
    <form
      aria-label={t('machines.add')}
      className="flex flex-col gap-2.5 rounded-xl border px-4 py-3"
      onSubmit={submit}
    >
      <h4 className="font-medium">{t('machines.add')}</h4>
      <label className="flex flex-col gap-1 text-sm text-soft">
        {t('machines.name')}
        <input
          required
          list={list}
          spellCheck={false}
          placeholder={t('machines.nameHint')}
          className="field text-ink"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <datalist id={list}>{configured.map((name) => !states.has(name) && <option key={name}>{name}</option>)}</datalist>
      <label className="flex flex-col gap-1 text-sm text-soft">
        {t('machines.command')}
        <input
          spellCheck={false}
          placeholder={t('machines.commandHint')}
          className="field text-ink"
          value={line}
          onChange={({ target }) => setLine(target.value)}
        />
      </label>
      <p className="text-sm text-soft">{t('machines.puts', { folder: farFolder })}</p>
      {problem && <ProblemNote problem={problem} />}
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        <Button type="submit" variant="primary">
          {t('machines.addButton')}
        </Button>
      </div>
    </form>
  )
}
