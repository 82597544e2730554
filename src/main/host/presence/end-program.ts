/** Asks a terminal program to end, and leaves its terminal fit for the shell. */
import { constants } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import type { ProcessRow } from '../processes/process-table'

/** Keyboard protocols, mouse and focus reports, bracketed paste, the other screen, the cursor and colours. */
const plainScreen = '\x1b[<u\x1b[>4;0m\x1b[?1000;1002;1003;1004;1006;1007;2004;1049l\x1b[?25h\x1b[0m'

export async function endProgram({ pid, tty }: ProcessRow, leavesScreen: boolean): Promise<void> {
  // This is output, not input. It goes first, since the shell writes its prompt as soon as the program has ended.
  if (leavesScreen && tty) {
    const flag = constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK
    await writeFile(`/dev/${tty}`, plainScreen, { flag }).catch(() => {})
  }
  process.kill(pid, 'SIGTERM')
  // One that is suspended hears nothing until it goes on. Any other may have ended already.
  await Promise.try(() => process.kill(pid, 'SIGCONT')).catch(() => {})
}
