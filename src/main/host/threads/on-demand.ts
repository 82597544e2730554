/** A thread that starts with a call, and ends, with all that it holds, some time after the last one. */
import type { Worker } from 'node:worker_threads'
import type { Problem } from '../../../shared/problem'
import type { Environment } from '../environment'
import type { Methods, Result } from './serve'
import { Thread, type ThreadListener } from './thread'

interface Options<Event> extends ThreadListener<Event> {
  environment(): Promise<Environment>
  /** The thread is given the environment as its `workerData`. */
  start(options: { workerData: Environment }): Worker
  crash: Problem
  lingerMs: number
  /** Keeps the thread between calls. It is asked after each. */
  isNeeded?(): boolean
}

export class OnDemand<Api extends Methods<Api>, Event = never> {
  readonly #options: Options<Event>
  #thread?: Thread<Api, Event>
  #calls = 0
  #timer?: NodeJS.Timeout

  constructor(options: Options<Event>) {
    this.#options = options
  }

  get isActive(): boolean {
    return this.#thread !== undefined || this.#calls > 0
  }

  async call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Result<Api[Name]> {
    const { environment, isNeeded, lingerMs } = this.#options
    clearTimeout(this.#timer)
    this.#calls++
    try {
      const workerData = { ...(await environment()) }
      return await (this.#thread ??= this.#start(workerData)).call(name, ...args)
    } finally {
      if (--this.#calls === 0 && !isNeeded?.()) this.#timer = setTimeout(() => this.#end(), lingerMs).unref()
    }
  }

  #start(workerData: Environment): Thread<Api, Event> {
    const { start, crash, event, ended } = this.#options
    const thread: Thread<Api, Event> = new Thread(start({ workerData }), crash, {
      event,
      ended: (problem) => {
        if (this.#thread !== thread) return
        this.#thread = undefined
        ended?.(problem)
      },
    })
    return thread
  }

  #end(): void {
    void this.#thread?.end()
    this.#thread = undefined
  }
}
