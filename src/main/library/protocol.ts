/** The messages between the app and the library's thread, and the thread's side of them. */
import type { MessagePort } from 'node:worker_threads'
import { type Outcome, settle } from '../../shared/problem'
import type { Library, Unsubscribe } from './library'

export type Subscription = 'watch' | 'follow' | 'search'
export type Call = Exclude<keyof Library, Subscription | 'close'>

export type Request =
  | { id: number; call: Call; args: unknown[] }
  | { id: number; subscribe: Subscription; args: unknown[] }
  | { id: number; unsubscribe: true }

export type Reply = { id: number; outcome: Outcome<unknown> } | { id: number; event: unknown[] }

export function serve(library: Library, port: MessagePort): void {
  const subscriptions = new Map<number, Unsubscribe>()
  const send = (reply: Reply): void => port.postMessage(reply)
  port.on('message', (request: Request) => {
    const { id } = request
    if ('call' in request) {
      const work = () => Reflect.apply(library[request.call], library, request.args)
      void settle(work).then((outcome) => send({ id, outcome }))
    } else if ('subscribe' in request) {
      const listener = (...event: unknown[]): void => send({ id, event })
      subscriptions.set(id, Reflect.apply(library[request.subscribe], library, [...request.args, listener]))
    } else {
      subscriptions.get(id)?.()
      subscriptions.delete(id)
    }
  })
}
