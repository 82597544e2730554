/** Conditions in SQL for the parts that may hold a text. They may choose too many. */
import { unmarkedRuns } from '../../../../shared/text-pattern'
import { colourMarks } from '../logs/raw-pattern'

export interface Condition {
  sql: string
  values: string[]
}

/** What JSON spells as it is, and LIKE takes in any case. */
const plainLetters = /(?:[a-z\d]|(?!\p{Cased})[\p{L}\p{So}])+/giu
const mostPieces = 16
/** Four characters or more, from a letter that is not among the most frequent in code and English. */
const rareTail = /[^%etaisnor].{3,}/iu

const outputAt = `instr(data, '},"output":')`
/** Most of a store is output. A call whose keys are in another order than OpenCode writes them is taken whole. */
const withoutOutput = `iif(data GLOB '{"type":"tool",*'
  AND instr(data, '"state":{"status":"completed","input":') BETWEEN 1 AND ${outputAt}, substr(data, 1, ${outputAt}), data)`

/** Of the text's longest line, which lies within one part. Markdown's marks can lie between the pieces. */
export function piecesOf(text: string): string[] {
  const lines = text.split('\n').map((line) => unmarkedRuns(line).flatMap((run) => run.match(plainLetters) ?? []))
  return lines.reduce((a, b) => (b.join('').length > a.join('').length ? b : a)).slice(0, mostPieces)
}

export function holdsAll(texts: readonly string[], toolOutput: boolean): Condition {
  const wholes = texts.map((text) => piecesOf(text).join('%'))
  // LIKE stops at each occurrence of its first letter, so a rare one rules a part out sooner.
  const patterns = wholes.flatMap((whole) => [`%${rareTail.exec(whole)?.[0] ?? whole}%`, `%${whole}%`])
  const holds = wholes.map(() => `data LIKE ? AND ${toolOutput ? 'data' : withoutOutput} LIKE ?`).join(' AND ')
  const marks = colourMarks(toolOutput)
  return { sql: `(${[holds, ...marks.map(() => 'instr(data, ?)')].join(' OR ')})`, values: [...patterns, ...marks] }
}
