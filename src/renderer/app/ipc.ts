import type { Bridge, CallInput, CallName, CallOutput, Events, ParsedInput } from '../../shared/ipc'
import { unwrap } from '../../shared/problem'
import { deliver, hold } from './inbox'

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
  const outcome = await window.rejoin.call(name, input as CallInput<Name>)
  // What came before the answer is known before it.
  deliver()
  return unwrap(outcome)
}

export function on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  let isListening = true
  const stop = window.rejoin.on(name, (json) => hold(() => isListening && listener(JSON.parse(json))))
  return () => {
    isListening = false
    stop()
  }
}
