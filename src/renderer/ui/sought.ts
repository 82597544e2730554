/**
 * The one match that the reader has gone to. Each layer that shows only part of a text keeps that match in, and tells
 * the layers below which match of the part it is. The innermost element with `data-sought` holds it on screen.
 */
import { createContext, use } from 'react'

export interface Match {
  /** Has the `g` flag. */
  pattern: RegExp
  /** Which of the pattern's matches, from 0. */
  nth: number
}

/** Names one of a row's texts. */
export type Field =
  | 'text'
  | 'title'
  | 'command'
  | 'prose'
  | 'output'
  | `file:${number}`
  | `path:${string}`
  | `diff:${number}`

/** Without a `field`, it is in whichever text is shown below here. */
export const Sought = createContext<(Match & { field?: Field }) | undefined>(undefined)

/** The match, if it is in this field. */
export function useSought(field?: Field): Match | undefined {
  const sought = use(Sought)
  return sought?.field === field ? sought : undefined
}

/** Bounds the time that counting takes. */
export const maxMatchesInText = 10_000

export function countMatches(text: string, pattern: RegExp): number {
  let count = 0
  pattern.lastIndex = 0
  while (count < maxMatchesInText && pattern.test(text)) count++
  pattern.lastIndex = 0
  return count
}

export interface Span {
  start: number
  end: number
}

export function locate(text: string, { pattern, nth }: Match): Span | undefined {
  const found = text.matchAll(pattern).drop(nth).next().value
  return found && { start: found.index, end: found.index + found[0].length }
}

/** The same match, counted from `start`. */
export function countedFrom(start: number, text: string, { pattern }: Match, at: Span): Match {
  return { pattern, nth: countMatches(text.slice(start, at.start), pattern) }
}
