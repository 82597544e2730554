import { useEffect, useMemo, useState } from 'react'
import type { CallInput, CallOutput } from '../../shared/ipc'
import { type Problem, settle } from '../../shared/problem'
import { addDays, calendar, type UsageProgress } from '../../shared/usage'
import { call, on } from '../app/ipc'
import { useRetryWhenOnline } from '../app/machines'
import { report as reportError } from '../app/toasts'
import { useNow } from '../ui/use-now'
import { useChoice } from './choice'

type Question = Omit<CallInput<'usage.report'>, 'id'>

/** A report, with what it answers. It stays on screen while the next one is read. */
export type Shown = NonNullable<CallOutput<'usage.report'>> & Question & { today: string }

interface Loaded {
  shown?: Shown
  problem?: Problem
  loading: boolean
  /** Only once the reading has taken long enough to notice. */
  progress?: UsageProgress
  reload: () => void
  cancel: () => void
}

let lastId = 0

/** With no report, no problem and no loading, the reading was cancelled. */
export function useReport(): Loaded {
  const { machine, period, agent, model, project, picked, measure, grouping } = useChoice()
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()
  const today = calendar(timeZone)(useNow(60_000))
  const [attempt, setAttempt] = useState(0)
  const asked = useMemo(() => {
    const days = period === undefined ? {} : { since: addDays(today, 1 - period), until: today }
    const filter = { ...days, agent, model, project }
    return { attempt, today, question: { machine, timeZone, filter, picked, measure, grouping } }
  }, [attempt, today, machine, timeZone, period, agent, model, project, picked, measure, grouping])
  const [answer, setAnswer] = useState<{ to: object; shown?: Shown; problem?: Problem }>()
  const [progress, setProgress] = useState<UsageProgress & { of: object }>()

  useEffect(() => {
    const id = ++lastId
    let current = true
    const stop = on('usage.progress', (step) => step.id === id && setProgress({ ...step, of: asked }))
    void settle(() => call('usage.report', { id, ...asked.question })).then((outcome) => {
      const { value, problem } = { value: undefined, problem: undefined, ...outcome }
      if (current)
        setAnswer({ to: asked, problem, shown: value && { ...value, ...asked.question, today: asked.today } })
    })
    return () => {
      current = false
      stop()
    }
  }, [asked])
  useEffect(() => () => cancelOn(machine), [machine])

  useRetryWhenOnline(answer?.problem, () => setAttempt((count) => count + 1))

  const loading = answer?.to !== asked
  return {
    shown: answer?.shown?.machine === machine ? answer.shown : undefined,
    problem: loading ? undefined : answer.problem,
    loading,
    progress: loading && progress?.of === asked ? progress : undefined,
    reload: () => setAttempt((count) => count + 1),
    cancel: () => cancelOn(machine),
  }
}

function cancelOn(machine: string): void {
  call('usage.cancel', { machine }).catch(reportError)
}
