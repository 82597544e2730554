import type { Rectangle } from 'electron'

const firstSize = { width: 1280, height: 840 }
/** How much of the title bar has to be on a screen for the window to be grabbed. */
const grip = 80

/** Where the window was, unless that screen is gone. Without a position Electron centres it. */
export function placeWindow(saved: Rectangle | undefined, workAreas: Rectangle[]): Partial<Rectangle> {
  const home = saved && workAreas.find((area) => canGrab(saved, area))
  const { width, height } = saved ?? firstSize
  const room = home ?? workAreas[0] ?? firstSize
  return { ...(home && saved), width: Math.min(width, room.width), height: Math.min(height, room.height) }
}

function canGrab({ x, y, width }: Rectangle, area: Rectangle): boolean {
  const across = Math.min(x + width, area.x + area.width) - Math.max(x, area.x)
  return across >= grip && y >= area.y - grip / 4 && y <= area.y + area.height - grip
}
