import { createContext, type MouseEvent, use } from 'react'
import type { Hunk } from '../../shared/git'
import type { ReviewedFile } from '../../shared/ipc/review'
import type { Stretch } from './rows'

/** What the rows of a diff can do. */
export interface Actions {
  setOpen(file: ReviewedFile, open: boolean): void
  setViewed(file: ReviewedFile, isViewed: boolean): void
  loadLarge(file: ReviewedFile): void
  reveal(file: ReviewedFile, stretch: Stretch): void
  revert(file: ReviewedFile, hunk?: Hunk): void
  absolutePath(file: ReviewedFile): string
}

export const DiffActions = createContext<Actions | undefined>(undefined)

export function useActions(): Actions {
  const actions = use(DiffActions)
  if (!actions) throw new Error('A row is outside its diff')
  return actions
}

/** A second click or Enter would hit a change that has gone, or the one that has moved up in its place. */
export function onFirstClick(action: () => void): (click: MouseEvent) => void {
  return ({ detail, currentTarget }) => {
    currentTarget.closest<HTMLElement>('[role=group]')?.focus({ preventScroll: true })
    if (detail <= 1) action()
  }
}
