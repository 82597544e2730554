import type { Bridge, CallInput, CallName, CallOutput } from '../../shared/ipc'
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

export const on: Bridge['on'] = (name, listener) => window.rejoin.on(name, listener)
