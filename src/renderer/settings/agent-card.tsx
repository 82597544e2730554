import { clsx } from 'clsx'
import { RotateCw } from 'lucide-react'
import { type ReactNode, use } from 'react'
import type { AgentInfo, AgentStatus } from '../../shared/agents'
import { call } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { Button, IconButton } from '../ui/button'
import { CopyButton } from '../ui/copy-button'
import { shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { installKey, useInstalls } from './installs'
import { useCommands } from './save'

const dots = {
  ready: 'bg-ok',
  found: 'border-2 border-ok',
  signedOut: 'bg-waiting',
  missing: 'bg-faint/50',
  broken: 'bg-failed',
}

interface Props {
  agent: AgentInfo
  /** Further buttons. */
  actions?: ReactNode
  children?: ReactNode
}

/** What was found of one agent, and the next step. It asks again when the agent's command or install changes. */
export function AgentCard({ agent: { id, name }, actions, children }: Props) {
  const machine = use(OnMachine)
  const { commands, customAgents } = useCommands(machine)
  const install = useInstalls((installs) => installs[installKey(machine, id)]?.phase)
  // An install can also have worked although the link was lost before its end.
  const ended = install === 'running' ? undefined : install
  const question = JSON.stringify([id, commands[id], customAgents.find((agent) => agent.id === id), ended])
  const {
    value: status,
    problem: failure,
    loading,
    reload,
  } = useAsync(question, () => call('agents.status', { machine, agent: id }))
  const state = stateOf(status)
  const problem = state === 'broken' && !loading && (status?.problem ?? failure)
  const offer = install === 'running' ? 'settings.agents.progress' : installOffer(status)
  const installCommand = state === 'missing' && !commands[id] && status?.installCommand
  return (
    <li aria-label={name} data-refocus="[aria-pressed]" className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex items-center gap-2">
        <span className="mr-0.5 flex w-3.5 justify-center">
          {loading || install === 'running' ? (
            <Spinner />
          ) : (
            <span className={clsx('size-2 rounded-full', dots[state])} />
          )}
        </span>
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="truncate text-sm text-faint" title={status?.command}>
            {install === 'running'
              ? t('settings.agents.installing')
              : loading
                ? t('settings.agents.checking')
                : describe(status)}
          </p>
        </div>
        {offer && (
          <Button
            variant={offer === 'common.remedy.install' ? undefined : 'ghost'}
            onClick={() => openDialog({ kind: 'install', machine, agent: id, onDone: reload })}
          >
            {t(offer)}
          </Button>
        )}
        {(state === 'signedOut' || state === 'found') && (
          <Button onClick={() => openDialog({ kind: 'sign-in', machine, agent: id, onDone: reload })}>
            {t('common.remedy.sign-in')}
          </Button>
        )}
        {actions}
        <IconButton icon={RotateCw} label={t('settings.agents.check', { agent: name })} onClick={reload} />
      </div>
      {installCommand && (
        <div className="ml-6 flex items-center gap-2 rounded-lg bg-sunken py-0.5 pr-0.5 pl-2.5">
          <code className="min-w-0 flex-1 font-mono text-code wrap-anywhere select-all">{installCommand}</code>
          <CopyButton text={installCommand} />
        </div>
      )}
      {problem && <ProblemNote problem={{ ...problem, remedies: [] }} tone="quiet" />}
      {children}
    </li>
  )
}

export function AgentList({ children }: { children: ReactNode }) {
  return <ul className="divide-y rounded-xl border bg-raised text-left shadow-card">{children}</ul>
}

function stateOf(status: AgentStatus | undefined): keyof typeof dots {
  if (status?.source === 'missing') return 'missing'
  if (status?.login === 'signed-out') return 'signedOut'
  if (!status || status.problem) return 'broken'
  // An agent that has a login may not say whether it is signed in.
  return status.login === 'unknown' && status.signInMethods.length > 0 ? 'found' : 'ready'
}

function describe(status: AgentStatus | undefined): string {
  if (status?.source === 'missing')
    return t(status.installable ? 'settings.agents.noAdapter' : 'settings.agents.missing')
  const place = status?.source === 'installed' ? t('settings.agents.byRejoin') : shortPath(status?.command ?? '')
  return [t(`settings.agents.${stateOf(status)}`), status?.version, place].filter(Boolean).join(' · ')
}

function installOffer(status: AgentStatus | undefined) {
  if (status?.source === 'installed') return 'settings.agents.reinstall'
  const isNeeded = stateOf(status) === 'missing' || status?.problem?.remedies?.includes('install')
  return status?.installable && isNeeded ? 'common.remedy.install' : undefined
}
