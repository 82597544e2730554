import { useEffect, useEffectEvent, useRef } from 'react'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { confirm, report, reportProblem } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { placeName } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { installKey, runInstall, useInstalls } from './installs'

interface Props {
  machine: string
  agent: string
  onDone?: () => void
  onClose: () => void
}

const megabytes = (bytes: number) => Math.round(bytes / 1e5) / 10

/** Opened by a click on Install, so it starts at once. */
export function InstallDialog({ machine, agent, onDone, onClose }: Props) {
  const { value: plan } = useAsync(agent, () => call('install.plan', { machine, agent }))
  const install = useInstalls((installs) => installs[installKey(machine, agent)])
  const open = useRef(true)
  const name = agentName(agent)

  async function start(): Promise<void> {
    const result = await runInstall(machine, agent)
    if (result?.phase === 'failed') return open.current ? undefined : reportProblem(result.problem)
    onClose()
    if (!result) return
    confirm({ key: 'settings.install.done', values: { agent: name } })
    onDone?.()
  }

  const onOpen = useEffectEvent(start)
  useEffect(() => {
    open.current = true
    void onOpen()
    return () => void (open.current = false)
  }, [agent])

  const actions =
    install?.phase === 'failed' ? (
      <Button variant="primary" onClick={() => void start()}>
        {t('common.remedy.retry')}
      </Button>
    ) : (
      <>
        <Button onClick={() => void call('install.cancel', { machine, agent }).catch(report)}>
          {t('common.cancel')}
        </Button>
        <Button data-autofocus onClick={onClose}>
          {t('settings.install.background')}
        </Button>
      </>
    )
  return (
    <Dialog title={t('settings.install.title', { agent: name })} width="narrow" onClose={onClose} actions={actions}>
      {plan && (
        <div className="rounded-lg bg-sunken px-3 py-2 font-mono text-code wrap-anywhere">
          <p>{`${plan.name}@${plan.version}`}</p>
          <p className="text-faint">{placeName({ machine, cwd: plan.folder })}</p>
        </div>
      )}
      <p className="text-soft">{t('settings.install.about', { agent: name })}</p>
      {install?.phase === 'failed' && <ProblemNote problem={install.problem} />}
      {install?.phase === 'running' && (
        <p
          role="progressbar"
          aria-label={t('settings.agents.installing')}
          className="flex items-center gap-2 tabular-nums"
        >
          <Spinner />
          {install.total === undefined
            ? t('settings.install.progress', { size: megabytes(install.bytes) })
            : t('settings.install.sending', { size: megabytes(install.bytes), total: megabytes(install.total) })}
        </p>
      )}
    </Dialog>
  )
}
