import { useEffect, useState } from 'react'
import type { PlannedFile, RestorePlan } from '../../shared/ipc/undo'
import { type Problem, toProblem } from '../../shared/problem'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { confirm, dismissWhere, report } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { announce } from './actions'
import { FileChoices, NotCovered } from './plan-lists'
import type { UndoRequest } from './request'

/** Lists what a restore would change, and does it. */
export function UndoDialog({ request, onClose }: { request: UndoRequest; onClose: () => void }) {
  const { ref, target, fork } = request
  const named = { ...ref, id: target.id, onward: fork !== undefined }
  const { value: plan, problem } = useAsync(target.id, () => call('undo.plan', named))
  /** By path, where the user has changed what is chosen at first. */
  const [choices, setChoices] = useState(new Map<string, boolean>())
  const [isBusy, setBusy] = useState(false)
  const [failure, setFailure] = useState<Problem>()
  const isChosen = ({ path, doubt }: PlannedFile) => choices.get(path) ?? !doubt
  const files = plan?.files.filter(isChosen) ?? []
  // At this dialog's foot, it would seem to be about this restore.
  useEffect(() => dismissWhere(({ key }) => key === 'undo.restored'), [])

  function choose(some: PlannedFile[], chosen: boolean) {
    setChoices(new Map([...choices, ...some.map(({ path }) => [path, chosen] as const)]))
  }

  /** The fork comes first, so that no file changes for one that is refused. */
  async function goAhead(restores: boolean) {
    setBusy(true)
    try {
      await fork?.()
    } catch (error) {
      setBusy(false)
      return setFailure(toProblem(error))
    }
    try {
      const restored = restores && (await call('undo.restore', { ...named, files }))
      if (restored) announce(ref, restored, { key: 'undo.restored', values: { count: restored.files } })
      else confirm({ key: 'undo.filesStay' })
    } catch (error) {
      report(error)
    }
    onClose()
  }

  const shown = failure ?? problem
  return (
    <Dialog
      title={t(fork ? 'transcript.editInFork' : target.kind === 'turn' ? 'undo.undoTurn' : 'undo.undoRestore')}
      onClose={onClose}
      actions={
        <>
          <Button data-autofocus onClick={onClose}>
            {t('common.cancel')}
          </Button>
          {fork && (
            <Button disabled={isBusy} onClick={() => void goAhead(false)}>
              {t('undo.dialog.forkOnly')}
            </Button>
          )}
          <Button variant="primary" disabled={isBusy || files.length === 0} onClick={() => void goAhead(true)}>
            {isBusy && <Spinner />}
            {t('undo.restoreFiles')}
          </Button>
        </>
      }
    >
      {shown && <ProblemNote problem={shown} agent={ref.agent} />}
      {!plan && !problem && (
        <p className="flex items-center gap-2 text-faint">
          <Spinner />
          {t('common.loading')}
        </p>
      )}
      {plan && (
        <>
          <p className="text-soft">{t(introduction(plan, request))}</p>
          <FileChoices
            title={t('undo.dialog.doubtful')}
            files={plan.files.filter(({ doubt }) => doubt)}
            isChosen={isChosen}
            choose={choose}
          />
          <FileChoices
            title={t('undo.dialog.files')}
            files={plan.files.filter(({ doubt }) => !doubt)}
            isChosen={isChosen}
            choose={choose}
          />
          <NotCovered plan={plan} machine={named.machine} />
        </>
      )}
    </Dialog>
  )
}

function introduction({ files }: RestorePlan, { target, fork }: UndoRequest) {
  return `undo.dialog.${files.length === 0 ? 'nothing' : fork ? 'fork' : target.kind}` as const
}
