/** The messages between the app and the library's thread. */
import type { Outcome } from '../../shared/problem'
import type { Library } from './library'

export type Subscription = 'watch' | 'follow' | 'search'
export type Call = Exclude<keyof Library, Subscription | 'close'>

export type Request =
  | { id: number; call: Call; args: unknown[] }
  | { id: number; subscribe: Subscription; args: unknown[] }
  | { id: number; unsubscribe: true }

export type Reply = { id: number; outcome: Outcome<unknown> } | { id: number; event: unknown[] }
