import type { Bridge, CallInput, CallName, CallOutput, Events } from '../../shared/ipc'
import { unwrap } from '../../shared/problem'

declare global {
  interface Window {
    rejoin: Bridge
  }
}

type Arguments<Name extends CallName> = CallInput<Name> extends void ? [] : [input: CallInput<Name>]

/** Asks the main process. Rejects with a `Failure`. */
export async function call<Name extends CallName>(name: Name, ...[input]: Arguments<Name>): Promise<CallOutput<Name>> {
  return unwrap(await window.rejoin.call(name, input as CallInput<Name>))
}

export function on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  return window.rejoin.on(name, (json) => listener(JSON.parse(json)))
}
