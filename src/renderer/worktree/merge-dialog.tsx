import { useState } from 'react'
import { type Problem, settle } from '../../shared/problem'
import type { SessionSummary } from '../../shared/session'
import { type MergePlan, shortRef } from '../../shared/worktrees'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { confirm } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'

const ignoredShown = 200

/** Shows what would be merged and what would go, and does it once nothing would be lost. */
export function MergeDialog({ session, onClose }: { session: SessionSummary; onClose: () => void }) {
  const { machine, agent, cwd } = session
  const [target, setTarget] = useState<string>()
  const planned = useAsync(cwd, () => call('worktree.plan', { machine, agent, cwd, target }))
  const { value: plan, problem, loading } = planned
  const [accepted, setAccepted] = useState<string[]>([])
  const [working, setWorking] = useState(false)
  const [failure, setFailure] = useState<Problem>()
  const isAccepted = plan !== undefined && plan.ignored.join('\0') === accepted.join('\0')
  const isBarred = problem !== undefined || Boolean(plan?.obstacles.length)

  function checkAgain() {
    setFailure(undefined)
    planned.reload()
  }

  async function merge({ target: into, tip, ignored }: MergePlan) {
    setWorking(true)
    const outcome = await settle(() => call('worktree.merge', { machine, agent, cwd, target: into, tip, ignored }))
    setWorking(false)
    if ('problem' in outcome) {
      setFailure(outcome.problem)
      return planned.reload()
    }
    confirm({ key: 'worktree.merged', values: { target: shortRef(into) } })
    onClose()
  }

  const actions = (
    <>
      <Button data-autofocus disabled={working} onClick={onClose}>
        {t('common.cancel')}
      </Button>
      {isBarred && <Button onClick={checkAgain}>{t('worktree.checkAgain')}</Button>}
      <Button
        variant="primary"
        disabled={loading || working || isBarred || !isAccepted}
        onClick={() => plan && void merge(plan)}
      >
        {t(working ? 'worktree.working' : plan?.commits.count === 0 ? 'worktree.remove' : 'worktree.title')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('worktree.title')} onClose={() => working || onClose()} actions={actions}>
      {plan && (
        <dl className="grid grid-cols-[auto_1fr] items-center gap-x-3 gap-y-2">
          <dt className="text-soft">{t('worktree.worktree')}</dt>
          <dd className="font-mono text-code wrap-anywhere">{shortPath(plan.top)}</dd>
          <dt className="text-soft">{t('worktree.into')}</dt>
          <dd>
            <Select
              label={t('worktree.into')}
              value={target ?? plan.target}
              choices={plan.targets.map((value) => ({ value, name: shortRef(value) }))}
              disabled={working}
              className="max-w-80"
              onChange={(chosen) => {
                setTarget(chosen)
                checkAgain()
              }}
            />
          </dd>
        </dl>
      )}
      {!plan && !problem && (
        <p className="flex items-center gap-2 text-soft">
          <Spinner />
          {t('worktree.planning')}
        </p>
      )}
      {[problem ?? [], plan?.obstacles ?? []].flat().map((obstacle) => (
        <ProblemNote key={obstacle.key} problem={obstacle} tone="waiting" announce trusted={checkAgain} />
      ))}
      {failure && !plan?.obstacles.some(({ key }) => key === failure.key) && <ProblemNote problem={failure} />}
      {plan && <Effects plan={plan} />}
      {plan && !isBarred && plan.ignored.length > 0 && (
        <div className="rounded-lg border px-3 py-2">
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="accent-accent"
              checked={isAccepted}
              onChange={({ target: { checked } }) => setAccepted(checked ? plan.ignored : [])}
            />
            {t('worktree.deleteIgnored', { count: plan.ignored.length })}
          </label>
          <pre tabIndex={0} className="mt-1 max-h-36 overflow-auto pl-5 font-mono text-code text-soft">
            {plan.ignored.slice(0, ignoredShown).join('\n')}
            {plan.ignored.length > ignoredShown && '\n…'}
          </pre>
        </div>
      )}
    </Dialog>
  )
}

function Effects({ plan: { commits, target, branch, deletesBranch } }: { plan: MergePlan }) {
  const { count, subjects } = commits
  return (
    <>
      <p className="font-medium">
        {count > 0 ? t('worktree.merges', { count }) : t('worktree.mergesNothing', { target: shortRef(target) })}
      </p>
      <ul className="shrink-0 divide-y rounded-lg border empty:hidden">
        {[...subjects, ...(count > subjects.length ? ['…'] : [])].map((subject, index) => (
          <li key={index} className="truncate px-3 py-1.5">
            {subject}
          </li>
        ))}
      </ul>
      <p className="text-soft">
        {t('worktree.removes')} {branch && deletesBranch && t('worktree.deletesBranch', { branch: shortRef(branch) })}
      </p>
    </>
  )
}
