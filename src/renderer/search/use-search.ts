import { useEffect, useEffectEvent, useState } from 'react'
import { flushSync } from 'react-dom'
import { type Problem, toProblem } from '../../shared/problem'
import { bestFirst, type SearchProgress, type SearchQuery } from '../../shared/search'
import { call, on } from '../app/ipc'
import { report } from '../app/toasts'

export interface Search extends SearchProgress {
  /** What the results are for, which lags behind what is being typed. */
  query?: SearchQuery
  /** They are still those of an earlier query. */
  isStale?: boolean
  problem?: Problem
}

const idle: Search = { results: [], searched: 0, total: 0, done: true }

let lastId = 0

/**
 * Searches as the query changes, and again for each `revision`. Earlier results stay until the first new ones are there,
 * so the list does not flash.
 */
export function useSearch(query: SearchQuery, revision = ''): Search {
  const key = JSON.stringify(query) + revision
  const [search, setSearch] = useState({ ...idle, key: '' })
  const isAsked = query.text !== '' || query.edited !== undefined
  const start = useEffectEvent(() => {
    if (!isAsked) return undefined
    const id = ++lastId
    let { results } = idle
    const stopListening = on('search.progress', ({ id: answered, ...progress }) => {
      if (answered !== id) return
      results = [...results, ...progress.results].sort(bestFirst)
      if (results.length > 0 || progress.done) flushSync(() => setSearch({ ...progress, results, key, query }))
      else setSearch((earlier) => ({ ...earlier, ...progress, results: earlier.results }))
    })
    call('search.start', { id, query }).catch((error) => setSearch({ ...idle, key, problem: toProblem(error) }))
    return () => {
      stopListening()
      call('search.stop', { id }).catch(report)
    }
  })
  useEffect(() => start(), [key])
  const isStale = search.key !== key
  return isAsked ? { ...search, isStale, done: search.done && !isStale } : idle
}
