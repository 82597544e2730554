/** What is drawn of a line: its text with nothing hidden in it, in pieces by colour and by what changed. */
import { diffArrays } from 'diff'
import type { HunkLine } from '../../shared/git'
import { unmasked } from '../../shared/printable'
import type { Token } from '../ui/highlight/worker'

export interface Piece {
  text: string
  color?: string
  changed?: boolean
}

export const longestLine = 2000
const mostWordEdits = 60
/** With less than this share of the shorter in common, the lines are two different ones, and marks would be noise. */
const leastInCommon = 0.5
const word =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{M}\p{N}_$]+|\s+|./gsu

/** A carriage return at the end shows only where the line that it is compared with has none. */
export function shownText({ text }: HunkLine, partner?: HunkLine): string {
  const body = text.slice(0, longestLine).replace(/\r$/, '')
  const endDiffers = partner && text.endsWith('\r') && !partner.text.endsWith('\r')
  return unmasked(body.toWellFormed()) + (endDiffers ? '␍' : '')
}

/** `tokens` may lack the end of the text, or be absent. */
export function piecesOf(line: HunkLine, partner: HunkLine | undefined, tokens: readonly Token[] = []): Piece[] {
  const text = shownText(line, partner)
  const changes = partner ? changedParts(text, shownText(partner, line), line.kind === 'added') : []
  const cuts = new Set([text.length, ...changes.flat()])
  let end = 0
  const colors = tokens.map(([part, color]) => ({ end: (end += part.length), color }))
  for (const color of colors) cuts.add(Math.min(color.end, text.length))
  cuts.delete(0)
  const ends = [...cuts].sort((a, b) => a - b)
  return ends.map((to, index) => ({
    text: text.slice(ends[index - 1] ?? 0, to),
    color: colors.find((color) => to <= color.end)?.color,
    changed: changes.some(([start, stop]) => start < to && to <= stop),
  }))
}

function changedParts(text: string, other: string, isNew: boolean): [start: number, end: number][] {
  const [own, others] = [text.match(word) ?? [], other.match(word) ?? []]
  const edits = diffArrays(isNew ? others : own, isNew ? own : others, { maxEditLength: mostWordEdits }) ?? []
  const parts: [number, number][] = []
  let at = 0
  let inCommon = 0
  for (const { value, added, removed } of edits) {
    if (isNew ? removed : added) continue
    const part = value.join('')
    const last = parts.at(-1)
    if (!added && !removed) inCommon += part.trim().length
    // Words with only a space between them are one change.
    else if (last && text.slice(last[1], at).trim() === '') last[1] = at + part.length
    else parts.push([at, at + part.length])
    at += part.length
  }
  return inCommon >= leastInCommon * Math.min(text.trim().length, other.trim().length) ? parts : []
}
