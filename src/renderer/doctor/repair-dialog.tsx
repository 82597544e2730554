import { useState } from 'react'
import { hasChanges, type Move, type RepairPlan } from '../../shared/doctor'
import { type Outcome, settle } from '../../shared/problem'
import { isInFolder } from '../../shared/inspector/paths'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { type Listed, useSessions } from '../app/sessions'
import { lastMove } from '../rail/moved-folders'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'

const maxFolders = 50
const maxTitles = 5

interface Props extends Move {
  machine: string
  /** The sessions have been moved, there were none to move, or the user goes on without them. */
  onDone: () => void
  onClose: () => void
}

/** Shows which sessions would go where and what that takes, and moves them once that is confirmed. */
export function RepairDialog({ machine, from, to, onDone, onClose }: Props) {
  const { value: plans, problem, reload } = useAsync(`${from}\0${to}`, () => call('repair.plan', { machine, from, to }))
  const [applying, setApplying] = useState(false)
  const [outcome, setOutcome] = useState<Outcome<RepairPlan[]>>()
  const done = outcome && 'value' in outcome ? outcome.value.filter(hasChanges) : undefined
  const needless = plans && !plans.some(concerns)
  const possible = plans?.every(({ obstacles }) => obstacles.length === 0)
  const failure = outcome && 'problem' in outcome && !applying ? outcome.problem : undefined
  const listed = [...useSessions(({ byKey }) => byKey).values()].filter((session) => session.machine === machine)
  const moving = listed
    .filter((session) => (session.folderMissing && isInFolder(session.cwd, from)) || lastMove(session)?.from === from)
    .sort((a, b) => b.updatedAt - a.updatedAt)
  const natives = listed.filter(({ cwd, moves }) => cwd === to && !moves?.length).length
  // Their sessions need no repair, and so need not wait for one.
  const othersWait = moving.some(({ agent }) => plans?.every((plan) => plan.agent !== agent))

  function finish() {
    onDone()
    onClose()
  }

  async function apply() {
    setApplying(true)
    const result = await settle(() => call('repair.apply', { machine, from, to }))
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
      <Button variant="primary" disabled={!possible || applying} onClick={needless ? finish : () => void apply()}>
        {t(needless ? 'doctor.repair.use' : applying ? 'doctor.repair.applying' : 'doctor.repair.apply')}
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
      {!done && <Preview sessions={moving} natives={natives} />}
      {!plans && !problem && (
        <p className="flex items-center gap-2 text-soft">
          <Spinner />
          {t('doctor.repair.planning')}
        </p>
      )}
      {problem && <ProblemNote problem={problem} retry={reload} />}
      {!done && plans?.filter(concerns).map((plan) => <PlanView key={plan.agent} plan={plan} />)}
      {failure && <ProblemNote problem={failure} retry={apply} />}
      <div role="status" className="wrap-anywhere empty:hidden">
        {done?.map(({ agent, sessions, backup }) => (
          <p key={agent}>{t('doctor.repair.done', { count: sessions.length, backup })}</p>
        ))}
      </div>
    </Dialog>
  )
}

function concerns(plan: RepairPlan): boolean {
  return hasChanges(plan) || plan.skipped.length > 0
}

/** `natives` counts the sessions that the new folder has of its own, which can give a wrong pick away. */
function Preview({ sessions, natives }: { sessions: Listed[]; natives: number }) {
  if (sessions.length === 0) return null
  return (
    <>
      <p className="font-medium">{t('doctor.repair.continue', { count: sessions.length })}</p>
      <ul className="divide-y rounded-lg border">
        {sessions.slice(0, maxTitles).map(({ key, title, agent }) => (
          <li key={key} className="flex items-baseline justify-between gap-4 px-3 py-1.5">
            <span className="truncate">{title ?? t('common.untitled')}</span>
            <span className="shrink-0 text-sm text-soft">{agentName(agent)}</span>
          </li>
        ))}
        {sessions.length > maxTitles && <li className="px-3 py-1.5 text-soft">…</li>}
      </ul>
      {natives > 0 && <p className="text-waiting">{t('doctor.repair.natives', { count: natives })}</p>}
    </>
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
