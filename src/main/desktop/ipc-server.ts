/** The one door from the window into the main process. */
import { ipcMain, type WebFrameMain } from 'electron'
import { type CallName, calls, type Handlers } from '../../shared/ipc'
import { Failure, settle } from '../../shared/problem'

export function serveCalls(isTrusted: (frame: WebFrameMain | null) => boolean, handlers: Handlers): void {
  ipcMain.handle('call', (event, name: unknown, input: unknown) =>
    settle(() => {
      if (!isTrusted(event.senderFrame) || !isCallName(name)) throw new Failure({ key: 'desktop.refusedCall' })
      const parsed = calls[name].input.safeParse(input)
      if (parsed.success) return handlers[name](parsed.data as never)
      const [issue] = parsed.error.issues
      throw new Failure({ key: 'desktop.refusedCall', detail: `${name} ${issue?.path.join('.')}: ${issue?.message}` })
    }),
  )
}

function isCallName(name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(calls, name)
}
