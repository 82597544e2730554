/**
 * Calls and subscriptions between threads, or between processes. One end serves an object, and the other uses it.
 * Errors cross as `Problem`s and are thrown as `Failure`s. Messages arrive in the order that they were sent.
 */
import { createBirpc } from 'birpc'
import { Failure, type Problem, toProblem } from '../../shared/problem'

/** Carries plain data to the other end. Over JSON, an argument may be undefined only if all those after it are. */
export interface Port {
  post(message: unknown): void
  listen(receive: (message: unknown) => void): void
}

export type Methods<Api> = Record<keyof Api, (...args: never[]) => unknown>
export type Result<Method extends (...args: never[]) => unknown> = Promise<Awaited<ReturnType<Method>>>
export type Unsubscribe = () => void

/** The methods that take a listener last, and give the way to stop it. */
export type Subscription<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: never[]) => Unsubscribe ? Name : never
}[keyof Api]

type Listener = (...values: unknown[]) => void

interface Server {
  call(name: PropertyKey, args: unknown[]): unknown
  subscribe(id: number, name: PropertyKey, args: unknown[]): void
  unsubscribe(id: number): void
}

interface Subscriber {
  event(id: number, values: unknown[]): void
}

/** Serves the object's own methods. Gives what to call once the other end is gone, which ends its subscriptions. */
export function serve<Api extends Methods<Api>>(port: Port, api: Api): () => void {
  const subscriptions = new Map<number, Unsubscribe>()

  function call(name: PropertyKey, args: unknown[]): unknown {
    if (!Object.hasOwn(api, name)) throw new Error(`There is no method ${String(name)}`)
    return Reflect.apply(api[name as keyof Api], api, args)
  }

  const rpc = connect<Subscriber, Server>(port, {
    call,
    subscribe(id, name, args) {
      const listener: Listener = (...values) => void (rpc.$closed || rpc.$callEvent('event', id, trimmed(values)))
      subscriptions.set(id, call(name, [...args, listener]) as Unsubscribe)
    },
    unsubscribe(id) {
      subscriptions.get(id)?.()
      subscriptions.delete(id)
    },
  })

  return () => {
    rpc.$close()
    for (const stop of subscriptions.values()) stop()
    subscriptions.clear()
  }
}

export class Client<Api extends Methods<Api>> {
  readonly #rpc
  readonly #subscriptions = new Map<number, { listener: Listener; failed?(problem: Problem): void }>()
  #lastId = 0
  #closedBy?: Problem

  constructor(port: Port) {
    this.#rpc = connect<Server, Subscriber>(port, {
      // Outside the call, where what a listener throws would be lost.
      event: (id, values) => queueMicrotask(() => this.#subscriptions.get(id)?.listener(...values)),
    })
  }

  call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Result<Api[Name]> {
    if (this.#closedBy) return Promise.reject(new Failure(this.#closedBy))
    return this.#rpc.$call('call', name, trimmed(args)) as Result<Api[Name]>
  }

  /** `args` ends with the listener. `failed` is the last word of a subscription that is refused or cut off. */
  subscribe<Name extends Subscription<Api>>(
    name: Name,
    args: Parameters<Api[Name]>,
    failed?: (problem: Problem) => void,
  ): Unsubscribe {
    const id = ++this.#lastId
    this.#subscriptions.set(id, { listener: args.at(-1) as unknown as Listener, failed })
    this.#rpc
      .$call('subscribe', id, name, args.slice(0, -1))
      .catch((error: unknown) => this.#fail(id, this.#closedBy ?? toProblem(error)))
    return () => {
      if (this.#subscriptions.delete(id) && !this.#closedBy) void this.#rpc.$callEvent('unsubscribe', id)
    }
  }

  /** Call it when the other end is gone. Calls and subscriptions, in flight or yet to come, fail with the cause. */
  close(cause: Problem): void {
    this.#closedBy ??= cause
    this.#rpc.$close(new Failure(cause))
    for (const id of Array.from(this.#subscriptions.keys())) this.#fail(id, cause)
  }

  #fail(id: number, problem: Problem): void {
    const subscription = this.#subscriptions.get(id)
    this.#subscriptions.delete(id)
    subscription?.failed?.(problem)
  }
}

function connect<Remote extends object, Local extends object>(port: Port, local: Local) {
  const rpc = createBirpc<Remote, Local, false>(local, {
    post: (message) => port.post(message),
    // birpc would hold calls back until it had awaited whatever this gave.
    on(receive) {
      port.listen((message) => {
        if (typeof message === 'object' && message !== null && !rpc.$closed) receive(message)
      })
    },
    // `e` is where birpc puts what was thrown.
    serialize: (message: { e?: unknown }) => (message.e ? { ...message, e: toProblem(message.e) } : message),
    deserialize: (message: { e?: Problem }) => (message.e ? { ...message, e: new Failure(message.e) } : message),
    // An answer that cannot be sent then fails its own call, and nothing else.
    onGeneralError: (_error, answered) => answered !== undefined,
    timeout: -1,
    proxify: false,
  })
  return rpc
}

/** JSON would turn an argument that is left out into null. */
function trimmed(values: unknown[]): unknown[] {
  return values.slice(0, values.findLastIndex((value) => value !== undefined) + 1)
}
