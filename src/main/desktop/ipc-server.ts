/** The one door from the window into the main process. */
import { ipcMain, type WebFrameMain } from 'electron'
import { type CallName, type Handlers, routedCalls, windowCalls } from '../../shared/ipc'
import type { desktopCalls } from '../../shared/ipc/desktop'
import { Failure, settle } from '../../shared/problem'
import type { Machines } from './machines'

export function serveCalls(
  isTrusted: (frame: WebFrameMain | null) => boolean,
  machines: Machines,
  handlers: Handlers<keyof typeof desktopCalls>,
): void {
  ipcMain.handle('call', (event, name: unknown, input: unknown) =>
    settle((): unknown => {
      if (!isTrusted(event.senderFrame) || !isCallName(name)) throw new Failure({ key: 'desktop.refusedCall' })
      const parsed = windowCalls[name].input.safeParse(input)
      if (!parsed.success) {
        const [issue] = parsed.error.issues
        throw new Failure({ key: 'desktop.refusedCall', detail: `${name} ${issue?.path.join('.')}: ${issue?.message}` })
      }
      return isRouted(name) ? machines.call(name, parsed.data as never) : handlers[name](parsed.data as never)
    }),
  )
}

function isCallName(name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(windowCalls, name)
}

function isRouted(name: CallName): name is keyof typeof routedCalls {
  return Object.hasOwn(routedCalls, name)
}
