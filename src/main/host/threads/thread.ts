/** One worker thread, whose methods are called as if they were here. When it dies, calls in flight fail with the cause. */
import type { Worker } from 'node:worker_threads'
import { messageOf, type Outcome, type Problem, unwrap } from '../../../shared/problem'
import type { Methods, Reply, Request, Result } from './serve'

export interface ThreadListener<Event> {
  event?(event: Event): void
  ended?(problem: Problem): void
}

export class Thread<Api extends Methods<Api>, Event = never> {
  readonly #worker: Worker
  readonly #calls = new Map<number, (outcome: Outcome<unknown>) => void>()
  #lastId = 0

  /** `crash` is what to say if it dies. */
  constructor(worker: Worker, crash: Problem, listener: ThreadListener<Event>) {
    let detail: string | undefined
    this.#worker = worker
      .on('message', (reply: Reply<Event>) => {
        if ('event' in reply) listener.event?.(reply.event)
        else this.#answer(reply.id, reply.outcome)
      })
      .on('error', (error) => (detail = messageOf(error)))
      .on('exit', () => {
        const problem = { ...crash, detail }
        for (const id of this.#calls.keys()) this.#answer(id, { problem })
        listener.ended?.(problem)
      })
  }

  async call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Result<Api[Name]> {
    const id = ++this.#lastId
    this.#worker.postMessage({ id, name, args } satisfies Request<Api>)
    const outcome = await new Promise<Outcome<unknown>>((resolve) => this.#calls.set(id, resolve))
    return unwrap(outcome) as Awaited<ReturnType<Api[Name]>>
  }

  async end(): Promise<void> {
    await this.#worker.terminate()
  }

  #answer(id: number, outcome: Outcome<unknown>): void {
    this.#calls.get(id)?.(outcome)
    this.#calls.delete(id)
  }
}
