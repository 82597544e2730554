import { textOf } from './items'
import type { Row } from './rows'
import { plainOutput } from './terminal-text'

/** The texts of a row that search and find look through, in the order that they are shown. */
export function visibleTexts(row: Row, toolOutput: boolean): string[] {
  return candidates(row, toolOutput).filter((text): text is string => Boolean(text))
}

function candidates(row: Row, toolOutput: boolean): (string | null | undefined)[] {
  switch (row.type) {
    case 'user':
      return [textOf(row.blocks), ...row.blocks.map((block) => (block.type === 'file' ? block.name : undefined))]
    case 'message':
      return [row.text]
    case 'thought':
      return toolOutput ? [row.text] : []
    case 'tool_call':
      return [
        row.command ?? row.title,
        ...new Set([...(row.paths ?? []), ...(row.diffs ?? []).map((diff) => diff.path)]),
        row.prose,
        ...(toolOutput
          ? [plainOutput(row.output ?? ''), ...(row.diffs ?? []).flatMap((diff) => [diff.oldText, diff.newText])]
          : []),
      ]
    case 'compaction':
      return toolOutput ? [row.summary] : []
    default:
      return []
  }
}
