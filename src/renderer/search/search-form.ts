/** What the search dialog asks for. It is kept while the dialog is closed, so that the reader can come back for the next hit. */
import { create } from 'zustand'
import { startOfDay } from '../../shared/days'
import { afterMoves } from '../../shared/inspector/paths'
import type { SearchQuery } from '../../shared/search'
import { type FolderMove, placeOfKey } from '../../shared/session'
import { openDialog } from '../app/navigation'

export const periods = ['any', '1d', '7d', '30d', '365d', 'between'] as const

interface SearchForm extends Pick<SearchQuery, 'from'> {
  text: string
  agent: string
  /** A folder's key. */
  cwd: string
  toolOutput: boolean
  period: (typeof periods)[number]
  /** The dates of `between`. Either may be empty. */
  since: string
  until: string
  /** A file's path, and then those that it had earlier. */
  edited?: string[]
  /** That file's. */
  machine?: string
}

const blank: SearchForm = { text: '', agent: '', cwd: '', toolOutput: false, period: 'any', since: '', until: '' }

export const useSearchForm = create(() => blank)

export function queryOf({ text, agent, cwd, period, since, until, machine, ...rest }: SearchForm): SearchQuery {
  const days =
    period === 'between' ? { since: startOfDay(since), until: startOfDay(until, 1) } : { since: startOfDay(period) }
  const place = cwd ? placeOfKey(cwd) : rest.edited && { machine }
  return { ...rest, ...days, ...place, text: text.trim(), agent: agent || undefined }
}

/** `path` is absolute. With the `moves` of its folder, sessions from before them are listed too. */
export function showSessionsThatEdited(machine: string, path: string, moves: readonly FolderMove[] = []): void {
  const back = moves.map(({ from, to }) => ({ from: to, to: from })).reverse()
  const earlier = back.map((_, index) => afterMoves(path, back.slice(0, index + 1)))
  useSearchForm.setState({ ...blank, machine, edited: [...new Set([path, ...earlier])] }, true)
  openDialog({ kind: 'search' })
}
