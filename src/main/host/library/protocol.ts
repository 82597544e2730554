/** The library as its thread serves it. A listener cannot cross threads, so a subscription goes by a number. */
import type { Library, Unsubscribe } from './library'

export type Subscription = 'watch' | 'follow' | 'search'
export type Call = Exclude<keyof Library, Subscription | 'close'>

/** What a subscription's listener is to be called with. */
export interface Heard {
  id: number
  args: unknown[]
}

export interface ServedLibrary extends Pick<Library, Call> {
  subscribe(id: number, name: Subscription, args: unknown[]): void
  unsubscribe(id: number): void
}

export function servedLibrary(library: Library, emit: (heard: Heard) => void): ServedLibrary {
  const subscriptions = new Map<number, Unsubscribe>()
  return {
    ...library,
    subscribe(id, name, given) {
      const listener = (...args: unknown[]): void => emit({ id, args })
      subscriptions.set(id, Reflect.apply(library[name], library, [...given, listener]))
    },
    unsubscribe(id) {
      subscriptions.get(id)?.()
      subscriptions.delete(id)
    },
  }
}
