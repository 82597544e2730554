/** The two ends of a worker thread that serves an object. */
import { type MessagePort, parentPort, type Worker } from 'node:worker_threads'
import { messageOf, type Problem } from '../../../shared/problem'
import { Client, type Methods, type Port, serve } from '../rpc'

/** When the thread dies, calls in flight fail with the cause. */
export class Thread<Api extends Methods<Api>> extends Client<Api> {
  readonly #worker: Worker

  /** `crash` is what to say if it dies. `ended` is called before anything fails for that. */
  constructor(worker: Worker, crash: Problem, ended: (problem: Problem) => void) {
    super(portOf(worker))
    let detail: string | undefined
    this.#worker = worker
      .on('error', (error) => (detail = messageOf(error)))
      .on('exit', () => {
        const problem = { ...crash, detail }
        ended(problem)
        this.close(problem)
      })
  }

  async end(): Promise<void> {
    await this.#worker.terminate()
  }
}

export function serveThread<Api extends Methods<Api>>(api: Api, port = parentPort): void {
  if (!port) throw new Error('This is not a worker thread')
  serve(portOf(port), api)
}

function portOf(end: Worker | MessagePort): Port {
  return { post: (message) => end.postMessage(message), listen: (receive) => end.on('message', receive) }
}
