import { openBytes } from '../logs/bytes'
import { type Line, withLines } from '../logs/lines'

const desktopApps: readonly unknown[] = ['claude-desktop', 'claude-desktop-3p', 'local-agent', 'local_agent']
/** Only rows of the conversation name their program, and others come before and after them. */
const reach = 50

/** Whether Claude Desktop or Cowork started the session, or was the last to write to it. False if it cannot be read. */
export function isDesktops(path: string): boolean {
  const entrypointIn = (lines: IteratorObject<Line>) => lines.map(({ row }) => row?.entrypoint).find(Boolean)
  try {
    return withLines(openBytes(path), (lines) => {
      const first = entrypointIn(lines.forwards().take(reach))
      return desktopApps.includes(first) || desktopApps.includes(entrypointIn(lines.backwards().take(reach)))
    })
  } catch {
    return false
  }
}
