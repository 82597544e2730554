import { create } from 'zustand'
import { type Problem, type Sentence, toProblem } from '../../shared/problem'

export interface Toast {
  problem: Problem
  /** A failure stays until it is dismissed, or another session is shown. */
  failed: boolean
  action?: { label: string; run(): unknown }
}

const shownAtOnce = 3
const confirmationMs = 3500
const withActionMs = 10_000

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

/** Confirms that something was done. */
export function confirm(sentence: Sentence, action?: Toast['action']): void {
  const toast = add({ problem: sentence, failed: false, action })
  setTimeout(() => dismiss(toast), action ? withActionMs : confirmationMs)
}

/** Shows an error that has no better place. Made to be passed to `catch`. */
export function report(error: unknown): void {
  reportProblem(toProblem(error))
}

export function reportProblem(problem: Problem): void {
  add({ problem, failed: true })
}

export function dismiss(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }))
}

/** Takes back what no longer holds. */
export function dismissWhere(isOver: (problem: Problem) => boolean): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter(({ problem }) => !isOver(problem)) }))
}

/** Of a stored file, whose path may be followed by a line. */
export function dismissAbout(path: string): void {
  dismissWhere(({ key, values }) => key.startsWith('desktop.storage.') && String(values?.path).startsWith(path))
}

function add(toast: Toast): Toast {
  const text = JSON.stringify(toast)
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => JSON.stringify(other) !== text), toast].slice(-shownAtOnce),
  }))
  return toast
}
