import { useEffect, useEffectEvent, useState } from 'react'
import { hasChanges, type Move, type RepairPlan } from '../../shared/doctor'
import { type Outcome, settle } from '../../shared/problem'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'

const maxFolders = 50

interface Props extends Move {
  /** The sessions have been moved, there were none to move, or the user goes on without them. */
  onDone: () => void
  onClose: () => void
}

/** Shows what moving a folder's sessions takes, and does it once that is confirmed. */
export function RepairDialog({ from, to, onDone, onClose }: Props) {
  const { value: plans, problem, reload } = useAsync(`${from}\0${to}`, () => call('repair.plan', { from, to }))
  const [applying, setApplying] = useState(false)
  const [outcome, setOutcome] = useState<Outcome<RepairPlan[]>>()
  const done = outcome && 'value' in outcome ? outcome.value.filter(hasChanges) : undefined
  const needless = plans?.every((plan) => !hasChanges(plan) && plan.skipped.length === 0) && !outcome
  const possible = plans?.every(({ obstacles }) => obstacles.length === 0)
  const failure = outcome && 'problem' in outcome && !applying ? outcome.problem : undefined
  // Their sessions need no repair, and so need not wait for one.
  const othersWait = useSessions(({ byKey }) =>
    [...byKey.values()].some(
      ({ agent, cwd, folderMissing }) =>
        folderMissing && cwd.startsWith(from) && plans?.every((plan) => plan.agent !== agent),
    ),
  )

  function finish() {
    onDone()
    onClose()
  }
  const skip = useEffectEvent(finish)
  useEffect(() => {
    if (needless) skip()
  }, [needless])

  async function apply() {
    setApplying(true)
    const result = await settle(() => call('repair.apply', { from, to }))
    setOutcome(result)
    setApplying(false)
    if ('value' in result) onDone()
    else reload()
  }

  const actions = done ? (
    <Button variant="primary" ref={(button) => button?.focus()} onClick={onClose}>
      {t('common.done')}
    </Button>
  ) : (
    <>
      <Button disabled={applying} onClick={onClose}>
        {t('common.cancel')}
      </Button>
      {othersWait && (!possible || failure) && <Button onClick={finish}>{t('doctor.repair.othersOnly')}</Button>}
      <Button variant="primary" disabled={!possible || applying} onClick={() => void apply()}>
        {t(applying ? 'doctor.repair.applying' : 'doctor.repair.apply')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('doctor.repair.title')} onClose={() => applying || onClose()} actions={actions}>
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-3 gap-y-1">
        <dt className="text-soft">{t('doctor.repair.from')}</dt>
        <dd className="font-mono text-code wrap-anywhere">{from}</dd>
        <dt className="text-soft">{t('doctor.repair.to')}</dt>
        <dd className="font-mono text-code wrap-anywhere">{to}</dd>
      </dl>
      {!plans && !problem && (
        <p className="flex items-center gap-2 text-soft">
          <Spinner />
          {t('doctor.repair.planning')}
        </p>
      )}
      {problem && <ProblemNote problem={problem} retry={reload} />}
      {!done && plans?.map((plan) => <PlanView key={plan.agent} plan={plan} />)}
      {failure && <ProblemNote problem={failure} retry={apply} />}
      <div role="status" className="wrap-anywhere empty:hidden">
        {done?.map(({ agent, sessions, backup }) => (
          <p key={agent}>{t('doctor.repair.done', { count: sessions.length, backup })}</p>
        ))}
      </div>
    </Dialog>
  )
}

function PlanView({ plan: { agent, sessions, files, backup, skipped, obstacles } }: { plan: RepairPlan }) {
  const folders = [...Map.groupBy(sessions, ({ to }) => to)]
  return (
    <>
      <p className="font-medium">{t('doctor.repair.sessions', { agent: agentName(agent), count: sessions.length })}</p>
      <ul className="divide-y rounded-lg border empty:hidden">
        {folders.slice(0, maxFolders).map(([folder, { length: count }]) => (
          <li key={folder} className="flex items-baseline justify-between gap-4 px-3 py-1.5">
            <span className="font-mono text-code wrap-anywhere">{folder}</span>
            <span className="shrink-0 text-sm text-soft">{t('doctor.sessions', { count })}</span>
          </li>
        ))}
        {folders.length > maxFolders && <li className="px-3 py-1.5 text-soft">…</li>}
      </ul>
      {files.map((path) => (
        <p key={path} className="text-soft wrap-anywhere">
          {t('doctor.repair.file', { path })}
        </p>
      ))}
      <p className="text-soft wrap-anywhere">{t('doctor.repair.method', { backup })}</p>
      {obstacles.map((obstacle, index) => (
        <ProblemNote key={index} problem={obstacle} />
      ))}
      {skipped.map((unread, index) => (
        <ProblemNote key={index} problem={unread} tone="waiting" />
      ))}
      {skipped.length > 0 && <p className="text-soft">{t('doctor.repair.incomplete')}</p>}
    </>
  )
}
