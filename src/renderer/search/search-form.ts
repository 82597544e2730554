/** What the search dialog asks for. It is kept while the dialog is closed, so that the reader can come back for the next hit. */
import { create } from 'zustand'
import { afterMoves } from '../../shared/inspector/paths'
import type { FolderMove } from '../../shared/session'
import { openDialog } from '../app/navigation'

interface SearchForm {
  text: string
  agent: string
  cwd: string
  toolOutput: boolean
  /** A file's path, and then those that it had earlier. */
  edited?: string[]
}

const blank: SearchForm = { text: '', agent: '', cwd: '', toolOutput: false }

export const useSearchForm = create(() => blank)

/** `path` is absolute. With the `moves` of its folder, sessions from before them are listed too. */
export function showSessionsThatEdited(path: string, moves: readonly FolderMove[] = []): void {
  const back = moves.map(({ from, to }) => ({ from: to, to: from })).reverse()
  const earlier = back.map((_, index) => afterMoves(path, back.slice(0, index + 1)))
  useSearchForm.setState({ ...blank, edited: [...new Set([path, ...earlier])] }, true)
  openDialog({ kind: 'search' })
}
