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
/**
 * LIKE stops at each occurrence of its first letter, so a text's end from a rare one on rules a part out sooner. Only
 * with the rarest is that quicker than leaving the output out.
 */
const tails = { rare: /[^%etaisnor].{3,}/iu, rarest: /[jqxzJQXZ\P{ASCII}].{3,}/u }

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
  const likes = texts.flatMap((text) => {
    const whole = piecesOf(text).join('%')
    const [tail] = tails[toolOutput ? 'rare' : 'rarest'].exec(whole) ?? []
    return [
      ...(tail ? [{ where: 'data', sought: tail }] : []),
      { where: toolOutput ? 'data' : withoutOutput, sought: whole },
    ]
  })
  const holds = likes.map(({ where }) => `${where} LIKE ?`).join(' AND ')
  const patterns = likes.map(({ sought }) => `%${sought}%`)
  const marks = colourMarks(toolOutput)
  return { sql: `(${[holds, ...marks.map(() => 'instr(data, ?)')].join(' OR ')})`, values: [...patterns, ...marks] }
}
