import type { Freedom } from '../../freedom'

/** Claude Code's modes, from the strictest. */
const modes = ['plan', 'dontAsk', 'default', 'acceptEdits', 'auto', 'bypassPermissions']

export const bypass = 'bypassPermissions'

export function isMode(value: unknown): value is string {
  return modes.some((mode) => mode === value)
}

/** Undefined if either is unknown. */
export function stricter(one: string | undefined, other: string | undefined): string | undefined {
  return isMode(one) && isMode(other) ? modes.find((mode) => mode === one || mode === other) : undefined
}

/** `dontAsk` refuses where other modes ask, and so is not on the scale. */
const freedoms = new Map<unknown, Freedom>([
  ['plan', 'plans'],
  ['default', 'asks'],
  ['acceptEdits', 'edits'],
  ['auto', 'runs'],
  [bypass, 'everything'],
])

export function freedom(mode: string | undefined): Freedom | undefined {
  return freedoms.get(mode)
}
