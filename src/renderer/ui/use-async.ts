import { useEffect, useEffectEvent, useState } from 'react'
import { type Outcome, type Problem, settle } from '../../shared/problem'
import { useRetryWhenOnline } from '../app/machines'

interface Loaded<T> {
  value?: T
  problem?: Problem
  loading: boolean
  reload: () => void
}

/** Runs `load` whenever `key` changes. An answer to an earlier key is never shown. */
export function useAsync<T>(key: string, load: () => Promise<T>): Loaded<T> {
  const [attempt, setAttempt] = useState(0)
  const [result, setResult] = useState<{ key: string; attempt: number; outcome: Outcome<T> }>()
  const onLoad = useEffectEvent(load)
  useEffect(() => {
    let current = true
    void settle(() => onLoad()).then((outcome) => current && setResult({ key, attempt, outcome }))
    return () => {
      current = false
    }
  }, [key, attempt])
  const loaded: Loaded<T> = {
    ...(result?.key === key ? result.outcome : undefined),
    loading: result?.key !== key || result.attempt !== attempt,
    reload: () => setAttempt((count) => count + 1),
  }
  useRetryWhenOnline(loaded.problem, loaded.reload)
  return loaded
}
