/** The matches in one row. It has the texts of `visibleTexts`, but each by name and just as it is shown. */
import { textOf } from '../../shared/items'
import { type Row, type RowId, rowId } from '../../shared/rows'
import { terminalText } from '../../shared/terminal-text'
import { markdownPattern, terminalPattern, textPattern } from '../../shared/text-pattern'
import { countMatches, type Field, type Match } from '../ui/sought'
import { textOfLines, unfoldedLines } from '../ui/unfolded-diff'

export interface FieldMatches {
  field: Field
  pattern: RegExp
  count: number
}

export function isReply(id: RowId): boolean {
  return /^(?:message|thought):/.test(id)
}

/** Tool output comes last, so that a row's other matches have the same numbers with and without it. */
export function matcher(words: string, toolOutput: boolean): (row: Row) => FieldMatches[] {
  const [plain, markdown, terminal] = [
    textPattern(words, 'g'),
    markdownPattern(words, 'g'),
    terminalPattern(words, 'g'),
  ]
  const counted = new WeakMap<Row, FieldMatches[]>()

  function count(row: Row): FieldMatches[] {
    const found: FieldMatches[] = []
    const look = (field: Field, text = '', pattern = isReply(rowId(row)) ? markdown : plain) => {
      const matches = countMatches(text, pattern)
      if (matches > 0) found.push({ field, pattern, count: matches })
    }
    if (row.type === 'user') {
      look('text', textOf(row.blocks))
      for (const [index, { name }] of row.blocks.filter((block) => block.type === 'file').entries())
        look(`file:${index}`, name)
    } else if (row.type === 'message' || (row.type === 'thought' && toolOutput)) look('text', row.text)
    else if (row.type === 'compaction' && toolOutput) look('text', row.summary)
    else if (row.type === 'tool_call') {
      const { command, title, paths = [], diffs = [], prose, output = '' } = row
      if (command) look('command', command)
      for (const path of new Set([...paths, ...diffs.map((diff) => diff.path)])) look(`path:${path}`, path)
      // A title often only names the file again.
      if (!command && found.length === 0) look('title', title)
      look('prose', prose)
      if (!toolOutput) return found
      for (const [index, diff] of diffs.entries()) {
        if ([diff.oldText, diff.newText].some((text) => text && text.search(plain) >= 0))
          look(`diff:${index}`, textOfLines(unfoldedLines(diff)))
      }
      look('output', terminalText(output), terminal)
    }
    return found
  }

  return (row) => {
    const found = counted.get(row) ?? count(row)
    counted.set(row, found)
    return found
  }
}

/** Where a row's `nth` match is. */
export function matchIn(row: Row, words: string, nth = 0): (Match & { field: Field }) | undefined {
  let before = 0
  for (const { field, pattern, count } of matcher(words, true)(row)) {
    if (nth < before + count) return { field, pattern, nth: nth - before }
    before += count
  }
  return undefined
}
