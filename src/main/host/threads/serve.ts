/** A worker thread's side of `Thread`: it answers calls with an object's methods, and can also tell of events. */
import { type MessagePort, parentPort } from 'node:worker_threads'
import { type Outcome, settle } from '../../../shared/problem'

export type Methods<Api> = Record<keyof Api, (...args: never[]) => unknown>

export type Result<Method extends (...args: never[]) => unknown> = Promise<Awaited<ReturnType<Method>>>

export interface Request<Api> {
  id: number
  name: keyof Api
  args: unknown[]
}

export type Reply<Event> = { id: number; outcome: Outcome<unknown> } | { event: Event }

export function serve<Api extends Methods<Api>, Event = never>(
  create: (emit: (event: Event) => void) => Api,
  port: MessagePort | null = parentPort,
): void {
  const send = (reply: Reply<Event>): void => port?.postMessage(reply)
  const api = create((event) => send({ event }))
  port?.on('message', ({ id, name, args }: Request<Api>) => {
    void settle(() => Reflect.apply(api[name], api, args)).then((outcome) => send({ id, outcome }))
  })
}
