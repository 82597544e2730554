/** A thread that starts with a call, and ends, with all that it holds, some time after the last one. */
import type { Worker } from 'node:worker_threads'
import type { Problem } from '../../../shared/problem'
import type { Environment } from '../environment'
import type { Methods, Result } from '../rpc'
import { Thread } from './thread'

interface Options<Api extends Methods<Api>> {
  environment(): Promise<Environment>
  /** The thread is given the environment as its `workerData`. */
  start(options: { workerData: Environment }): Worker
  /** The place to subscribe. */
  started?(thread: Thread<Api>): void
  crashed?(problem: Problem): void
  crash: Problem
  lingerMs: number
  /** Keeps the thread between calls. It is asked after each. */
  isNeeded?(): boolean
}

export class OnDemand<Api extends Methods<Api>> {
  readonly #options: Options<Api>
  #thread?: Thread<Api>
  #calls = 0
  #timer?: NodeJS.Timeout

  constructor(options: Options<Api>) {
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

  #start(workerData: Environment): Thread<Api> {
    const { start, started, crashed, crash } = this.#options
    const thread: Thread<Api> = new Thread(start({ workerData }), crash, (problem) => {
      if (this.#thread !== thread) return
      this.#thread = undefined
      crashed?.(problem)
    })
    started?.(thread)
    return thread
  }

  #end(): void {
    void this.#thread?.end()
    this.#thread = undefined
  }
}
