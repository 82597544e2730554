import type { Bridge, CallInput, CallName, CallOutput, Events, ParsedInput } from '../../shared/ipc'
import { unwrap } from '../../shared/problem'

declare global {
  interface Window {
    rejoin: Bridge
  }
}

/** The window says which machine it means, wherever a call can name one. */
export type Input<Name extends CallName> =
  ParsedInput<Name> extends { machine: string } ? CallInput<Name> & { machine: string } : CallInput<Name>

type Arguments<Name extends CallName> = undefined extends Input<Name> ? [] : [input: Input<Name>]

/** Asks the main process. Rejects with a `Failure`. */
export async function call<Name extends CallName>(name: Name, ...[input]: Arguments<Name>): Promise<CallOutput<Name>> {
  return unwrap(await window.rejoin.call(name, input as CallInput<Name>))
}

export function on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  return window.rejoin.on(name, (json) => listener(JSON.parse(json)))
}
