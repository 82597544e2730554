import { type SubmitEvent, useState } from 'react'
import type { AgentStatus, SignInMethod } from '../../shared/agents'
import { type Problem, settle } from '../../shared/problem'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { confirm, report } from '../app/toasts'
import { Button } from '../ui/button'
import { CopyButton } from '../ui/copy-button'
import { Dialog } from '../ui/dialog'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { AgentList } from './agent-card'

interface Props {
  machine: string
  agent: string
  onDone?: () => void
  onClose: () => void
}

export function SignInDialog({ machine, agent, onDone, onClose }: Props) {
  const status = useAsync(agent, () => statusOf(machine, agent))
  const [attempt, setAttempt] = useState<{ method: string; problem?: Problem }>()
  const values = { agent: agentName(agent) }
  const methods = status.value?.signInMethods ?? []
  const problem = attempt?.problem ?? status.problem ?? (methods.length === 0 ? status.value?.problem : undefined)

  async function signIn(method: string, key?: string): Promise<void> {
    setAttempt({ method })
    const outcome = await settle(() => call('agents.signIn', { machine, agent, method, key }))
    // The user may have moved on to another method.
    if ('problem' in outcome) return setAttempt((now) => (now?.method === method ? { method, ...outcome } : now))
    onClose()
    confirm({ key: 'settings.signIn.done', values })
    onDone?.()
    // An agent may list its sessions only once it is signed in.
    call('sessions.refresh').catch(report)
  }

  return (
    <Dialog title={t('settings.signIn.title', values)} width="narrow" onClose={onClose}>
      <p className="text-soft">{t('settings.signIn.about', values)}</p>
      {status.loading && (
        <p role="status" className="flex items-center gap-2">
          <Spinner />
          {t('settings.agents.checking')}
        </p>
      )}
      {methods.length > 0 && (
        <AgentList>
          {methods.map((method) => (
            <Method
              key={method.id}
              method={method}
              waiting={attempt?.method === method.id && !attempt.problem}
              onChoose={(key) => void signIn(method.id, key)}
            />
          ))}
        </AgentList>
      )}
      {status.value && methods.length === 0 && !problem && (
        <ProblemNote tone="quiet" problem={{ key: 'settings.signIn.noMethod', values }} />
      )}
      {problem && <ProblemNote problem={problem} retry={status.reload} />}
    </Dialog>
  )
}

/** With commands for a terminal on this machine. */
async function statusOf(machine: string, agent: string): Promise<AgentStatus> {
  const status = await call('agents.status', { machine, agent })
  const methods = status.signInMethods.map(async ({ command, ...method }) => ({
    ...method,
    command: command && (await call('machines.command', { machine, command })),
  }))
  return { ...status, signInMethods: await Promise.all(methods) }
}

interface MethodProps {
  method: SignInMethod
  waiting: boolean
  onChoose: (key?: string) => void
}

function Method({ method, waiting, onChoose }: MethodProps) {
  const [key, setKey] = useState('')
  function submit(event: SubmitEvent): void {
    event.preventDefault()
    onChoose(method.needsKey ? key.trim() : undefined)
  }
  return (
    <li>
      <form aria-label={method.name} className="flex flex-wrap items-center gap-2 px-4 py-3" onSubmit={submit}>
        <div className={method.needsKey ? 'w-full' : 'min-w-0 flex-1'}>
          <p className="font-medium">{method.name}</p>
          <p className="text-sm wrap-anywhere text-faint" aria-live="polite">
            {waiting ? t('settings.signIn.waiting') : method.description}
          </p>
        </div>
        {method.needsKey && (
          <input
            required
            type="password"
            autoComplete="off"
            aria-label={t('settings.signIn.key')}
            placeholder={t('settings.signIn.key')}
            className="field min-w-0 flex-1"
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
        )}
        {waiting && <Spinner />}
        <Button type="submit" disabled={waiting}>
          {t('common.remedy.sign-in')}
        </Button>
        {method.command && (
          <p className="-mb-1 flex w-full items-center gap-1 text-sm text-faint">
            {t('settings.signIn.terminal')}
            <CopyButton text={method.command} label={t('common.copyCommand')} />
          </p>
        )}
      </form>
    </li>
  )
}
