/** What a Claude Code log says of the model, effort and mode that its session was left with. */
import { known } from '../../../../../shared/rows'
import type { SessionSetup } from '../../../../../shared/session'
import { type Fields, fields, string } from '../../logs/json'
import type { Lines } from '../../logs/lines'
import { bypass, stricter } from './modes'

const reachBytes = 32 * 1024 * 1024

export function setupOf(lines: Lines): SessionSetup {
  const mode = modeOf(lines)
  // The terminal program does not restore that mode.
  return known({ ...modelOf(lines), ...(mode === bypass ? { lapsedMode: mode } : { mode }) })
}

/** The model is its full id, which the adapter restores by itself. */
function modelOf(lines: Lines): SessionSetup {
  for (const { row } of rowsWith(lines, '"assistant"')) {
    const model = row.type === 'assistant' ? string(fields(row.message).model) : undefined
    if (model && !model.startsWith('<')) return { model, effort: string(row.effort) }
  }
  return {}
}

/**
 * Each prompt records its mode, and the terminal program also the one that it is left in. Leaving plan mode is
 * recorded too, but not what it was left for.
 */
function modeOf(lines: Lines): string | undefined {
  let left: { mode?: string; end: number } | undefined
  for (const { row, end } of rowsWith(lines, '"permissionMode"')) {
    const mode = string(row.permissionMode)
    if (row.type === 'permission-mode') left ??= { mode, end }
    if (row.type !== 'user' || mode === undefined) continue
    if (left && row.entrypoint === 'cli') return unlessPlanLeft(lines, left.mode, left.end)
    // After another program's prompt, the terminal's row can be a copy of an older one.
    const prompted = unlessPlanLeft(lines, mode, end)
    const terminals = left ? left.mode : unwrittenMode(lines, end)
    return terminals ? stricter(terminals, prompted) : prompted
  }
  return undefined
}

/**
 * The terminal program writes no row if it is left in the mode of its last one, whatever ran in between.
 * Each program writes its cost as it ends, so a second such row shows that another has had the session open.
 */
function unwrittenMode(lines: Lines, since: number): string | undefined {
  const [, earlier] = lines.containing('"type":"cost-state"', lines.size, since)
  if (!earlier || earlier.start < since) return undefined
  const [last] = rowsWith(lines, '"type":"permission-mode"')
  return string(last?.row.permissionMode)
}

function unlessPlanLeft(lines: Lines, mode: string | undefined, since: number): string | undefined {
  const [exit] = mode === 'plan' ? lines.containing('"plan_mode_exit"', lines.size, since) : []
  return exit && exit.start >= since ? undefined : mode
}

/** The session's own rows that hold a text, from the last. */
function* rowsWith(lines: Lines, text: string): Generator<{ row: Fields; end: number }> {
  for (const { row, end } of lines.containing(text, lines.size, lines.size - reachBytes)) {
    if (row && row.isSidechain !== true) yield { row, end }
  }
}
