/** What the user has chosen to see. It outlasts the screen, so that a look at a session loses nothing. */
import { create } from 'zustand'
import { thisMachine } from '../../shared/session'
import type { Days, Grouping, Measure } from '../../shared/usage'

export const tabs = ['project', 'agent', 'model', 'day', 'session'] as const
export type Tab = (typeof tabs)[number]

export const periods = [7, 30, 90]

export interface Choice extends Partial<Record<Grouping, string>> {
  machine: string
  /** In days, today included. Absent for all time. */
  period?: number
  picked?: Days
  measure: Measure
  grouping: Grouping
  tab: Tab
}

export const useChoice = create<Choice>(() => ({
  machine: thisMachine,
  period: 30,
  measure: 'tokens',
  grouping: 'agent',
  tab: 'project',
}))

export function choose(change: Partial<Choice>): void {
  useChoice.setState(change)
}

export const unfiltered = { agent: undefined, model: undefined, project: undefined, picked: undefined }
