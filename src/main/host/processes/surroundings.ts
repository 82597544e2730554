/** What a program runs in, by a name that its user would know. */
import { oneLine } from '../../../shared/printable'
import type { ProcessRow } from './process-table'
import { perProcess, processOf } from './running'

/** Shells and launchers, which only stand between the two. */
const between = /^-?((ba|z|fi|da|k|t?c)?sh|nu|pwsh|env|sudo|su|login|node|MainThread|bun|npm.*|npx|claude|codex.*)$/
const deepest = 12

export const surroundingsOf = perProcess(async (row: ProcessRow): Promise<string | undefined> => {
  let above = await processOf(row.parent)
  for (let depth = 0; above && between.test(above.name) && depth < deepest; depth++)
    above = await processOf(above.parent)
  if (!above || above.pid === 1 || above.name === 'systemd') return undefined
  // Such as `tmux: server`, `Code Helper (Plugin)` and `gnome-terminal-`, which Linux has cut short.
  return oneLine(above.name.replace(/(:.*| Helper.*|-)$/, ''), 40)
})
